/* Triangles in a bounding volume hierarchy, for nearest points, and for every hit along a ray. */
#pragma once

#include <stdint.h>

#include "base/error.h"

/* Any number of threads may query one. */
struct tree;

struct tree_desc {
    const float *points; /* x, y, z of each vertex */
    size_t point_count;
    const uint32_t (*triangles)[3]; /* one may repeat a corner, to be a line or a point, which no ray meets */
    size_t triangle_count;
    int threads;         /* to build it on */
    const char *purpose; /* for a message, such as "comparisons of models" */
};

/* Copies what it needs. NULL on failure. */
struct tree *tree_create(const struct tree_desc *desc, struct error *err);
void tree_destroy(struct tree *tree);

/* Gets a triangle, and returns the radius to go on with, which must not grow. */
typedef float tree_near_visitor(void *user, uint32_t triangle);

/* Visits, in no set order, each triangle that lies within the radius of the point, and perhaps others. */
void tree_visit_near(const struct tree *tree, const float point[3], float radius, tree_near_visitor *visit, void *user);

/* Gets a triangle, and how many times the ray's direction it lies from its origin. */
typedef void tree_hit_visitor(void *user, uint32_t triangle, float distance);

/* Visits, in no set order, each triangle that a ray passes through. */
void tree_visit_hits(const struct tree *tree, const float origin[3], const float direction[3], tree_hit_visitor *visit,
                     void *user);

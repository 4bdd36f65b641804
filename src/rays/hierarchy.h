/* Instances of meshes in a bounding volume hierarchy, for the nearest hit along a ray or for any. */
#pragma once

#include "base/digest.h"
#include "base/error.h"
#include "base/system/simd.h"

/* Any number of threads may query one. What they find does not depend on how many built it. */
struct hierarchy;

struct hierarchy_mesh {
    const float *points; /* x, y, z of each vertex */
    size_t point_count;
    const uint32_t *corners; /* three for each triangle */
    size_t triangle_count;
};

struct hierarchy_instance {
    size_t mesh;
    const float *matrix; /* 16 floats, in columns */
    bool singular;       /* that has no inverse */
};

struct hierarchy_desc {
    const struct hierarchy_mesh *meshes;
    size_t mesh_count;
    const struct hierarchy_instance *instances;
    size_t instance_count;
    int threads; /* to build it on */
};

/* What finds the hits. */
struct hierarchy_library {
    int version[3];
    struct digest identity; /* stands for all about it and the CPU that can change a hit */
};

bool hierarchy_identify(struct hierarchy_library *out, struct error *err);

/* Copies what it needs. NULL on failure. */
struct hierarchy *hierarchy_create(const struct hierarchy_desc *desc, struct error *err);
void hierarchy_destroy(struct hierarchy *hierarchy);

struct ray {
    float4 origin, direction;
    float near, far; /* in lengths of the direction; neither is below 0 */
};

struct ray_hit {
    uint32_t instance, triangle;
    float u, v; /* the weights of the second and third corners */
    float distance;
};

/* Returns whether a hit counts. Hits come in no set order. */
typedef bool ray_filter(void *user, const struct ray_hit *hit);

/* The filter is optional. */
bool hierarchy_intersect(const struct hierarchy *hierarchy, const struct ray *ray, ray_filter *filter, void *user,
                         struct ray_hit *out);
bool hierarchy_occludes(const struct hierarchy *hierarchy, const struct ray *ray, ray_filter *filter, void *user);

/* Vertices that have one position. */
#pragma once

#include <stdint.h>

#include "base/memory.h"

/* For each of the points, the next that has its position, or UINT32_MAX. The caller frees the list. */
uint32_t *weld_find_next(const float *points, size_t count);

/* Likewise the last, which may be itself. */
uint32_t *weld_find_last(const float *points, size_t count);

/* Triangles that share each position. */
struct welded {
    const float *points; /* x, y, z; no two are the same */
    size_t point_count;
    const uint32_t *corners; /* three of those for each triangle */
    size_t triangle_count;
    const uint32_t *of_vertex; /* the point that each of the given ones has become */
};

/* `corners` is NULL if the points are those of the triangles in turn. The triangles keep their order. */
struct welded weld_triangles(const float *points, size_t point_count, const uint32_t *corners, size_t triangle_count,
                             struct arena *arena);

/* The triangles' corners once those of the chosen points that are within a distance have become one. The caller frees
 * them. NULL if no two are so near. */
uint32_t *weld_near_points(const struct welded *mesh, const bool *chosen, float distance);

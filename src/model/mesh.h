/* Vertices and how they join up. */
#pragma once

#include <stdint.h>

#include "base/graphics/drawing.h"
#include "base/memory.h"
#include "model/maths.h"

enum { MESH_MAX_VERTICES = 100000000, MESH_MAX_ATTRIBUTES = 16, MESH_MAX_UV_SETS = 4, MESH_MAX_RANGES = 3 };

/* The attribute of each UV set. */
extern const char *const mesh_texcoord_names[MESH_MAX_UV_SETS];

struct attribute {
    const char *name;
    int size; /* floats for each vertex or instance */
    const float *values;
};

/* Attributes with the same number of rows. */
struct attributes {
    size_t rows;
    struct attribute items[MESH_MAX_ATTRIBUTES];
    size_t count;
};

struct mesh {
    enum mesh_kind kind;
    struct attributes vertices;
    const float *points; /* x, y, z of each vertex, for framing; NULL if that is not known */
    const uint32_t *indices;
    size_t index_count;
    struct draw_range ranges[MESH_MAX_RANGES];
    size_t range_count;
};

const struct attribute *attributes_find(const struct attributes *attributes, const char *name);

/* Adds an attribute, or replaces the one of that name. */
void attributes_put(struct attributes *attributes, const char *name, int size, const float *values);

/* Gives it new values: its rows, and then a copy of each that `sources` names. */
void attribute_append_copies(struct attribute *attribute, size_t rows, const uint32_t *sources, size_t count,
                             struct arena *arena);

/* The same for all its vertices. */
void mesh_append_copies(struct mesh *mesh, const uint32_t *sources, size_t count, struct arena *arena);

/* Makes it one list of triangles, with these as its indices. */
void mesh_set_triangles(struct mesh *mesh, const uint32_t *corners, size_t count);

/* Of triangles, lines or points. */
size_t mesh_primitive_count(const struct draw_range *range);

/* Gives the vertices of one of those, and returns how many it has. */
static inline int mesh_primitive(const struct mesh *mesh, const struct draw_range *range, size_t index, uint32_t out[3])
{
    enum draw_mode mode = range->mode;
    int count = mode <= DRAW_FAN ? 3 : mode == DRAW_LINES ? 2 : 1;
    size_t first = mode == DRAW_STRIP || mode == DRAW_FAN ? index : index * (size_t)count;
    size_t odd = mode == DRAW_STRIP ? index % 2 : 0;
    const size_t elements[] = {mode == DRAW_FAN ? 0 : first + odd, first + 1 - odd, first + 2};
    for (int c = 0; c < count; c++)
        out[c] = mesh->indices ? mesh->indices[range->first + elements[c]] : (uint32_t)(range->first + elements[c]);
    return count;
}

size_t mesh_triangle_count(const struct mesh *mesh);

/* Lists the corners of each triangle, whatever the modes. Returns the number of triangles. */
size_t mesh_triangles(const struct mesh *mesh, struct arena *arena, const uint32_t **corners);

bool mesh_has_surface(const struct mesh *mesh);

void mesh_widen_bounds(const struct mesh *mesh, vec3s *low, vec3s *high);

/* Gives each vertex the mean normal of its triangles. */
void mesh_make_normals(struct mesh *mesh, struct arena *arena);

/* The same vertices with a line along each edge of each triangle. */
struct mesh mesh_wireframe(const struct mesh *mesh, struct arena *arena);

/* Vertices and how they join up. */
#pragma once

#include "base/drawing.h"
#include "scene/entry.h"
#include "scene/maths.h"

enum { MESH_MAX_VERTICES = 100000000, MESH_MAX_ATTRIBUTES = 16, MESH_MAX_RANGES = 3 };

#define ATTRIBUTE_POSITION "a_position"
#define ATTRIBUTE_NORMAL "a_normal"
#define ATTRIBUTE_TEXCOORD "a_texcoord"
#define ATTRIBUTE_TEXCOORD1 "a_texcoord1"
#define ATTRIBUTE_COLOR "a_color"
#define ATTRIBUTE_TANGENT "a_tangent"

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
    enum {
        MESH_ORDINARY,
        MESH_LATLONG,    /* a_position holds longitude, colatitude and radius */
        MESH_FULLSCREEN, /* a_position is in clip space */
    } kind;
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

/* Reads the values of one attribute: a list of rows, or a flat list. The first attribute fixes the number of rows,
 * and if it is flat, it has `size` numbers in each. */
bool attributes_read(struct reader *reader, const struct node *node, const char *name, int size,
                     struct attributes *attributes);

/* Reads a map of names to such values. */
bool attributes_read_map(struct reader *reader, const struct node *map, struct attributes *attributes);

/* Reads {positions: ..., normals: ..., mode: ...}. */
bool mesh_read_inline(struct reader *reader, const struct node *node, struct mesh *mesh);

/* Lists the corners of each triangle, whatever the modes. Returns the number of triangles. */
size_t mesh_triangles(const struct mesh *mesh, struct arena *arena, const uint32_t **corners);

bool mesh_has_surface(const struct mesh *mesh);
void mesh_widen_bounds(const struct mesh *mesh, vec3s *low, vec3s *high);

/* Gives each vertex the mean normal of its triangles. */
void mesh_make_normals(struct mesh *mesh, struct arena *arena);

/* Gives each vertex a tangent along increasing u, with the bitangent's sign as w. Needs normals and coordinates. */
void mesh_make_tangents(struct mesh *mesh, struct arena *arena);

/* The same vertices with a line along each edge of each triangle. */
struct mesh mesh_wireframe(const struct mesh *mesh, struct arena *arena);

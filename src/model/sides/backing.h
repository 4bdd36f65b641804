/* A triangle is backed if others in its plane cover it, and face the other way. */
#pragma once

#include "model/mesh.h"

struct placed_mesh {
    const struct mesh *mesh;
    mat4s transform;
    const uint32_t *corners; /* NULL if the vertices are in order */
    size_t count;            /* of triangles */
    bool *backed;            /* zeroed, with one for each */
};

/* Sets `backed`, and returns whether any is. Of a face's two sides, one must have no vertex that the other lacks. */
bool backing_find(const struct placed_mesh *meshes, size_t count);

/* Tangents as MikkTSpace defines them, which is what normal maps are baked against. */
#pragma once

#include "model/tangents/groups.h"

/* The first UV set as it is, and the mesh's normals. */
static inline struct tangent_space tangents_plain_space(bool keeps_vertices)
{
    return (struct tangent_space){.transform = {{1, 0}, {0, 1}}, .keeps_vertices = keeps_vertices};
}

/* Whether the mesh has all that they are made from. */
bool tangents_are_possible(const struct mesh *mesh, const struct tangent_space *space);

/* Gives each vertex a tangent, with the bitangent's sign as w, if that is possible. A vertex that needs several is
 * split: its copies are appended, and the mesh becomes a list of triangles. Returns the vertex that each copy is of. */
const uint32_t *tangents_make(struct mesh *mesh, const struct tangent_space *space, struct arena *arena);

/* `made` is what tangents_make made of a copy of `source`, whose positions and normals have since been written over.
 * Brings it up to date in place, unless its vertices would now be split in another way. */
bool tangents_update(const struct mesh *made, const struct mesh *source, const struct tangent_space *space);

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

/* The same, where they are possible, for a mesh whose positions and normals will be written over. */
struct tangent_maker;
const struct tangent_maker *tangents_make_changing(struct mesh *mesh, const struct tangent_space *space,
                                                   struct arena *arena);

/* Brings that mesh up to date in place, and returns it. NULL if its vertices would now be split in another way. */
const struct mesh *tangents_update(const struct tangent_maker *maker);

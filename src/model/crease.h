/* Normals for a mesh that may be smooth in one place and sharp in another. */
#pragma once

#include "model/mesh.h"

/* Smooths across edges of under 40 degrees, and splits vertices at the others. Vertices in one place count as one.
 * The mesh must be triangles. If it has indices, they and all its attributes are replaced by copies.
 * `groups` is optional: a smoothing group for each vertex. Edges between groups are sharp, and so are all in group 0.
 */
void crease_make_normals(struct mesh *mesh, const float *groups, struct arena *arena);

/* The same for a mesh that has no normals yet, but it keeps those of `given`, which may be NULL, that are not zero. */
void crease_complete_normals(struct mesh *mesh, const float *given, const float *groups, struct arena *arena);

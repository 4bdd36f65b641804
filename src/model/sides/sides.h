/* Faces that are written back to back, once for each side, as SketchUp writes them. */
#pragma once

#include "base/map.h"
#include "model/model.h"

/* For each surface that has such faces, puts a bool for each triangle in the map, with the surface's address as its
 * key. They belong to the arena. */
void sides_find(const struct model *model, struct map *backed, struct arena *arena);

/* A mesh to draw without back faces. It has the same vertices, and each triangle that is not backed both ways round. */
const struct mesh *sides_separate(const struct mesh *mesh, const bool *backed, struct arena *arena);

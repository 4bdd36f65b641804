/* Meshes made from a name and a few numbers. Front faces wind counter-clockwise. */
#pragma once

#include "scene/mesh.h"

struct primitive;

/* NULL if there is none of that name. */
const struct primitive *primitive_find(const char *name);

/* "cube|sphere|...". */
char *primitive_names(struct arena *arena);

/* `parameters` is a map, or NULL for the defaults, which fit the unit cube about the origin. */
bool primitive_build(struct reader *reader, const struct primitive *primitive, const struct node *parameters,
                     struct mesh *mesh);

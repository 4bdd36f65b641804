/* Model files to plain data, through Assimp. */
#pragma once

#include "scene/scene.h"

/* The model belongs to the scene, which also takes any warnings. `place` is where the file is named.
 * NULL on failure. */
struct model *import_model(struct scene *scene, const char *path, struct place place, struct error *err);

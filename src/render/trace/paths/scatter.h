/* At a surface, a path divides into a branch for each lobe, and a branch that has little light left goes on only by
 * chance. So clear glass has no noise from choosing between reflection and refraction. */
#pragma once

#include "render/trace/paths/path.h"

/* Adds the light that comes straight to the surface, and gives the paths that go on from it. Returns their number. */
int scatter_path(const struct intersection *at, struct path out[MOST_LOBES]);

/* What blocks each surfel, as a 3D texture, which incoming.glsl reads. */
#pragma once

#include "render/occlusion/surfels.h"

enum { VOLUME_SLABS = 3 };

/* Returns a layer for each cell of the grid's depth, VOLUME_SLABS times over. Each slab holds the blocked shares of
 * four bins. A surface's values lie one cell off it along its normal, so the two sides of a wall keep apart. */
const struct image *volume_bake(const struct surfels *surfels, const struct grid *grid, struct arena *arena);

/* Translucent surfaces, ordered at each sample. They are shaded from near to far, until nothing more can show, and
 * blended from far to near. */
#pragma once

#include "render/visibility/raster/quads.h"
#include "render/visibility/raster/rasteriser.h"

/* Draws `count` of the instances, from `first` on. None may write depth. */
void layers_draw(struct rasteriser *rasteriser, struct quad_packer *packer, struct raster_draw *const *draws,
                 size_t first, size_t count);

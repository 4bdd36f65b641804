/* All the images that a texture's bitmaps hold, in the order in which they are uploaded. */
#pragma once

#include "gpu/gpu.h"
#include "model/assets.h"
#include "render/ibl/panorama.h"

/* Fills the images, their count and the levels of `desc`, to suit its shape. Without `own_levels`, a file's smaller
 * levels are passed over. The texture has passed assets_check_texture. What is not in the arena lasts until
 * assets_trim. */
bool texture_images_gather(struct assets *assets, const struct texture *texture, bool own_levels,
                           struct gpu_texture_desc *desc, struct arena *arena, struct error *err);

/* For a texture that is to be an environment. The panorama belongs to the arena. */
bool texture_images_check_environment(struct assets *assets, const struct texture *texture, struct error *err);
bool texture_images_panorama(struct assets *assets, const struct texture *texture, struct panorama *out,
                             struct arena *arena, struct error *err);

/* One image of all directions, cut or resampled into a cube map's faces. */
#pragma once

#include "base/graphics/drawing.h"
#include "base/memory.h"
#include "image/image.h"

/* Whether cubemap_from_image takes it for a panorama. */
bool cubemap_is_panorama(const struct image *image);

/* The direction of a texel's centre. Its largest component is 1 or -1. */
void cubemap_direction(int face, int side, int x, int y, float out[3]);

/* The shape decides: a square serves for every face; 6:1 and 1:6 are strips in GL's order; 4:3 is a cross with +Z in
 * its middle; anything else is a panorama whose centre lies towards -Z. The faces' pixels belong to the arena. */
void cubemap_from_image(const struct image *image, struct image faces[CUBE_FACES], struct arena *arena);

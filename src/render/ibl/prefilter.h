/* An environment, blurred by the GGX lobe of each roughness. environment.glsl reads it. */
#pragma once

#include "render/ibl/panorama.h"

/* Returns its levels, one under the other, as RGB9_E5 in the four bytes of each pixel. Level N is for an alpha of 2^-N,
 * and has a height of 3 * 2^N or PANORAMA_LEAST_HEIGHT, whichever is more. The last is the panorama as it is. Each row
 * ends with its first value again. The pixels belong to the arena. */
struct image prefilter_make(const struct panorama *panorama, struct arena *arena);

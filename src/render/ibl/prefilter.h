/* An environment, blurred by the GGX lobe of each roughness. environment.glsl reads it. */
#pragma once

#include "render/ibl/panorama.h"

enum { PREFILTER_MOST_LEVELS = 10 };

/* Level N is for an alpha of 2^-N, and has a height of 3 * 2^N or PANORAMA_LEAST_HEIGHT, whichever is more. The last
 * is the panorama as it is. */
struct prefiltered {
    struct panorama levels[PREFILTER_MOST_LEVELS];
    int count;
};

/* The values and the pixels belong to the arena. */
struct prefiltered prefilter_convolve(const struct panorama *panorama, struct arena *arena);

/* The levels, one under the other, as RGB9_E5 in the four bytes of each pixel. Each row ends with its first value
 * again. */
struct image prefilter_pack(const struct prefiltered *prefiltered, struct arena *arena);

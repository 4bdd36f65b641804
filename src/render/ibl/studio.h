/* The default environment. bake/ describes it, and the build prefilters it. */
#pragma once

#include "render/ibl/panorama.h"

/* As prefilter_pack gives it, but the studio is grey: each level is in red alone, and green has the one before, so that
 * one lookup gives both. The pixels are constants. */
struct image studio_prefiltered(void);

/* As the background it is out of focus. It is the same in backdrop.frag. */
#define STUDIO_BACKDROP_ALPHA 0.16F

/* Blurred for GGX's alpha: 0, or at least 1/16. Its values belong to the arena. */
struct panorama studio_panorama(float alpha, struct arena *arena);

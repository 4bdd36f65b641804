/* The default environment. bake/ describes it, and the build prefilters it. */
#pragma once

#include "image/image.h"

/* As prefilter_pack gives it, but the studio is grey: each level is in red alone, and green has the one before, so that
 * one lookup gives both. The pixels are constants. */
struct image studio_prefiltered(void);

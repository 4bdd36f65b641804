/* The default environment. bake/ describes it, and the build prefilters it. */
#pragma once

#include "image/image.h"

/* As prefilter_make gives it. The pixels are constants. */
struct image studio_prefiltered(void);

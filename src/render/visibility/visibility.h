/* The back end for llvmpipe. raster/ finds what shows at each sample, which is a visibility buffer, and the driver
 * shades only that. */
#pragma once

#include "render/graph/graph.h"

extern const struct back_end visibility_back_end;

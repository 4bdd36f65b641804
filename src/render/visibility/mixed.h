/* The back end for llvmpipe when only some draws suit the visibility buffer. The picture is drawn forward, but each run
 * of those draws goes through that buffer, and reaches the driver as samples with their depths. Translucent ones are
 * ordered there too, over the driver's depths. */
#pragma once

#include "render/graph/graph.h"

extern const struct back_end mixed_back_end;

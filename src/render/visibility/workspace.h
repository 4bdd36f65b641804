/* What the visibility buffer keeps on a device, from one scene to the next. */
#pragma once

#include "render/graph/graph.h"
#include "render/visibility/composite.h"
#include "render/visibility/raster/quads.h"

struct workspace {
    struct gpu_target *varyings, *shaded; /* the first only grows; the second has the rows of one batch */
    struct quad_packer *packer;
    struct framebuffer framebuffer, front; /* the second is that of a step with USE_DEPTH */
    struct quad_packer *channels_packer;   /* these two serve a step with USE_CHANNELS, which may have its own thread */
    struct framebuffer channels;
    struct image scratch;
    struct compositor compositor;
    struct gpu_target *depths_target; /* with `depths`: the driver's, on their way to the framebuffer */
    struct image depths;
};

/* Makes the device's workspace large enough for a prepared graph. */
bool workspace_fit(struct graph *graph, struct error *err);

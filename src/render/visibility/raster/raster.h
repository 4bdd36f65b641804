/* A rasteriser for deferred shading. llvmpipe shades a whole 4x4 block for each triangle that touches it, hidden or
 * not. This finds what is visible first, and hands just that to the shader, packed tight. The result is what GL would
 * draw, but for rounding and for what the draws' merge tolerances allow. */
#pragma once

#include "render/visibility/raster/batch.h"

/* In one picture. */
#define RASTER_MAX_TRIANGLES INT32_MAX

struct raster_pass {
    struct framebuffer *framebuffer; /* begun */
    const struct framebuffer *front; /* of one sample and the same size; needed by draws that peel */
    struct viewport viewport;
    struct rect scissor; /* from the bottom left */
    struct quad_shader shader;
    bool depth_only; /* only what may discard is shaded */
};

/* Draws in the order given, with the depth test "less or equal". */
void raster_draw_all(struct batcher *batcher, const struct raster_pass *pass, const struct raster_draw *draws,
                     size_t count);

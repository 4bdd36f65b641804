/* A rasteriser that fills a visibility buffer. llvmpipe shades a whole 4x4 block for each triangle that touches it,
 * hidden or not. This finds what is visible first, and hands just that to the shader, packed tight. The result is what
 * GL would draw, but for rounding and for what the draws' merge tolerances allow. */
#pragma once

#include "render/visibility/raster/quads.h"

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

/* Draws instances, each given by its draw, in that order unless they are layered, and with the depth test "less or
 * equal". */
void raster_draw_all(struct quad_packer *packer, const struct raster_pass *pass, struct raster_draw *const *draws,
                     size_t count);

/* Puts shaded fragments into the samples that they cover. */
#pragma once

#include "render/visibility/raster/framebuffer.h"

/* A shader that discards a pixel must leave this as its alpha. */
#define DISCARDED_ALPHA (-65536.0F)

struct blend_state {
    enum blend blend; /* REPLACE or ALPHA; in floats, also TINT or GLOW */
    bool discards;
    bool late_depth; /* its depth is tested and written now, since that had to wait for the shader */
};

/* The colours of its lower two pixels are at `first_pixel`, and those of the upper two are a stride further on. */
struct shaded_fragment {
    struct fragment fragment;
    uint32_t first_pixel;
};

void blend_fragments(const struct framebuffer *framebuffer, struct blend_state state,
                     const struct shaded_fragment *fragments, size_t count, const float4 *colours, size_t stride);

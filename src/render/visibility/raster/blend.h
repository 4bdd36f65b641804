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
    uint32_t first_pixel, instance;
};

/* A fragment's colours can be kept, and blended later. They take so many vectors, in the framebuffer's format. */
static inline size_t blend_kept_size(const struct framebuffer *framebuffer)
{
    return framebuffer->image->format == IMAGE_8_BIT ? 1 : QUAD_PIXELS;
}

void blend_keep(const struct framebuffer *framebuffer, const struct shaded_fragment *fragments, size_t count,
                const float4 *colours, size_t stride, float4 *kept);

INLINED float4 blend_kept_alphas(const struct framebuffer *framebuffer, const float4 *kept)
{
    if (framebuffer->image->format == IMAGE_8_BIT)
        return __builtin_convertvector((int4)*kept >> 24 & UINT8_MAX, float4) / UINT8_MAX;
    return float4_saturate((float4){kept[0][3], kept[1][3], kept[2][3], kept[3][3]});
}

struct kept_fragment {
    const float4 *colours;
    uint16_t coverage;
    uint8_t blend; /* ALPHA; in floats, also TINT or GLOW */
};

/* Blends them in turn into one quad. */
void blend_kept(const struct framebuffer *framebuffer, int x, int y, const struct kept_fragment *fragments,
                size_t count);

void blend_fragments(const struct framebuffer *framebuffer, struct blend_state state,
                     const struct shaded_fragment *fragments, size_t count, const float4 *colours, size_t stride);

/* An 8-bit RGBA image and its mipmaps, for the sampler. Texels lie in square blocks of one page each, so a block that
 * nothing will read is never written, and takes no memory. Within a block, each cache line is a square of 4x4. */
#pragma once

#include "base/system/simd.h"
#include "image/image.h"

enum { MOST_LEVELS = 16, BLOCK_SHIFT = 5, BLOCK_SIDE = 1 << BLOCK_SHIFT, BLOCK_TEXELS = BLOCK_SIDE * BLOCK_SIDE };

struct mip_level {
    int width, height;
    int first, block_row; /* in texels: where it begins, and the size of one row of its blocks */
};

struct mipmap {
    bool srgb;
    int level_count;
    struct mip_level levels[MOST_LEVELS];
    size_t block_count;
    uint32_t *texels; /* NULL until it is built */
};

/* Lays the levels out, and allocates nothing. */
struct mipmap mipmap_lay_out(struct size size, bool srgb, bool mipmaps);
void mipmap_finish(struct mipmap *mipmap);

/* A texel's index is the sum of these. Rows count from the top. */
INLINED int4 mip_columns(int4 x)
{
    return x >> BLOCK_SHIFT << 2 * BLOCK_SHIFT | (x & (BLOCK_SIDE - 4)) << 2 | (x & 3);
}

INLINED int4 mip_rows(const struct mip_level *level, int4 y)
{
    return level->first + (y >> BLOCK_SHIFT) * level->block_row +
           ((y & (BLOCK_SIDE - 4)) << BLOCK_SHIFT | (y & 3) << 2);
}

/* The product of two fractions of 65536. */
INLINED uint16_t fixed_times(uint16_t a, uint16_t b)
{
    return (uint16_t)((uint32_t)a * b >> 16);
}

INLINED uint16_t fixed_mix(uint16_t a, uint16_t b, uint16_t weight)
{
    return (uint16_t)(a - fixed_times(a, weight) + fixed_times(b, weight));
}

/* An sRGB level as light, up to 65535. It is the cubic that llvmpipe uses, so that both ways of drawing agree. */
INLINED uint16_t mip_decode(uint16_t level)
{
    uint16_t x = (uint16_t)(level * 257), curve = fixed_times(x, (uint16_t)(45449 + fixed_times(x, 19739)));
    curve = (uint16_t)(153 + fixed_times(x, (uint16_t)(197 + curve)));
    return level <= 15 ? fixed_times(x, 5215) : curve;
}

/* Takes an image row by row, and makes all the levels as it goes. */
struct mipmap_builder;

/* `wanted` has a flag for each block, or is NULL for all. */
struct mipmap_builder *mipmap_builder_create(struct mipmap *mipmap, const uint8_t *wanted);
void mipmap_builder_destroy(struct mipmap_builder *builder);

/* From the top down. It may start again from row 0. */
void mipmap_builder_add(struct mipmap_builder *builder, int y, const uint8_t *row);

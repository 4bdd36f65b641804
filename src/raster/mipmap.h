/* An 8-bit RGBA picture and its mipmaps, for the sampler. Texels lie in square blocks of one page each, so a block that
 * nothing will read is never written, and takes no memory. */
#pragma once

#include "image/image.h"
#include "raster/simd.h"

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
    return x >> BLOCK_SHIFT << 2 * BLOCK_SHIFT | (x & (BLOCK_SIDE - 1));
}

INLINED int4 mip_rows(const struct mip_level *level, int4 y)
{
    return level->first + (y >> BLOCK_SHIFT) * level->block_row + ((y & (BLOCK_SIDE - 1)) << BLOCK_SHIFT);
}

/* The cubic by which llvmpipe decodes an sRGB level, so that both ways of drawing agree. */
INLINED float mip_decode(float level)
{
    float curve = 0.0023F + level * (0.003F / 255 + level * (0.6935F / 65025 + level * (0.3012F / 16581375)));
    return level <= 15 ? level * (1 / (12.6F * 255)) : curve;
}

/* Takes a picture row by row, and makes all the levels as it goes. */
struct mipmap_builder;

/* `wanted` has a flag for each block, or is NULL for all. */
struct mipmap_builder *mipmap_builder_create(struct mipmap *mipmap, const uint8_t *wanted);
void mipmap_builder_destroy(struct mipmap_builder *builder);

/* From the top down. It may start again from row 0. */
void mipmap_builder_add(struct mipmap_builder *builder, int y, const uint8_t *row);

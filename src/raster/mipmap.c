#include "raster/mipmap.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/vector.h"
#include "image/colour.h"

enum { BLOCK_BYTES = BLOCK_TEXELS * 4, HUGE_PAGE = 2 << 20, LINEAR_STEPS = 16383 };

struct mipmap_builder {
    struct mipmap *mipmap;
    const uint8_t *wanted;
    struct {
        uint8_t *previous, *row; /* the row before the one being added, and room for that */
        int next;                /* the row that is to be made next */
    } levels[MOST_LEVELS];
    float *light; /* a row's values, between its two stages */
    struct arena arena;
};

static uint8_t encoded[LINEAR_STEPS + 1];

static void tabulate(void)
{
    for (int i = 0; i <= LINEAR_STEPS; i++)
        encoded[i] = (uint8_t)lroundf(colour_from_linear((float)i / LINEAR_STEPS) * 255);
}

struct mipmap mipmap_lay_out(struct size size, bool srgb, bool mipmaps)
{
    struct mipmap mipmap = {srgb};
    for (bool more = true; more; size = (struct size){(int)fmax(size.width >> 1, 1), (int)fmax(size.height >> 1, 1)}) {
        int columns = (size.width + BLOCK_SIDE - 1) / BLOCK_SIDE, rows = (size.height + BLOCK_SIDE - 1) / BLOCK_SIDE;
        mipmap.levels[mipmap.level_count++] =
            (struct mip_level){size.width, size.height, (int)mipmap.block_count * BLOCK_TEXELS, columns * BLOCK_TEXELS};
        mipmap.block_count += (size_t)columns * (size_t)rows;
        more = mipmaps && (size.width > 1 || size.height > 1);
    }
    return mipmap;
}

void mipmap_finish(struct mipmap *mipmap)
{
    free(mipmap->texels);
    mipmap->texels = NULL;
}

struct mipmap_builder *mipmap_builder_create(struct mipmap *mipmap, const uint8_t *wanted)
{
    static pthread_once_t tabulated = PTHREAD_ONCE_INIT;
    if (mipmap->srgb)
        pthread_once(&tabulated, tabulate);
    size_t bytes = mipmap->block_count * BLOCK_BYTES;
    mipmap_finish(mipmap);
    if (posix_memalign((void **)&mipmap->texels, !wanted && bytes > HUGE_PAGE ? HUGE_PAGE : BLOCK_BYTES, bytes))
        memory_exhausted();
    if (!wanted)
        memory_prefer_huge_pages(mipmap->texels, bytes);
    struct mipmap_builder *builder = memory_zeroed(1, sizeof *builder);
    *builder = (struct mipmap_builder){mipmap, wanted};
    for (int i = 0; i < mipmap->level_count; i++) {
        builder->levels[i].previous = arena_zeroed(&builder->arena, (size_t)mipmap->levels[i].width, 4);
        builder->levels[i].row = arena_zeroed(&builder->arena, (size_t)mipmap->levels[i].width, 4);
    }
    builder->light = arena_zeroed(&builder->arena, (size_t)mipmap->levels[0].width, 4 * sizeof(float));
    return builder;
}

void mipmap_builder_destroy(struct mipmap_builder *builder)
{
    if (builder)
        arena_finish(&builder->arena);
    free(builder);
}

/* A texel of the next level is the bilinear sample at its centre, as glGenerateMipmap takes it. In 256ths of a texel.
 */
static int source_of(int texel, int from, int to)
{
    return from == to ? texel * 256 : (int)(((int64_t)(2 * texel + 1) * from * 128 + to / 2) / to) - 128;
}

VECTORISED static void halve_levels(uint8_t *restrict out, const uint8_t *upper, const uint8_t *lower, size_t width)
{
    for (size_t x = 0; x < width; x++) {
        for (size_t c = 0; c < 4; c++) {
            size_t i = x * 8 + c;
            out[x * 4 + c] =
                (uint8_t)((((upper[i] + upper[i + 4] + 1) >> 1) + ((lower[i] + lower[i + 4] + 1) >> 1) + 1) >> 1);
        }
    }
}

static void shrink_levels(uint8_t *out, const uint8_t *const rows[2], int down, int from, int to)
{
    if (from == 2 * to && down == 128) {
        halve_levels(out, rows[0], rows[1], (size_t)to);
        return;
    }
    for (int x = 0; x < to; x++) {
        int source = source_of(x, from, to), across = source & 255, left = (source >> 8) * 4,
            right = left + 4 * (from > 1);
        for (int c = 0; c < 4; c++) {
            int mixed[2];
            for (int i = 0; i < 2; i++)
                mixed[i] = (rows[i][left + c] * (256 - across) + rows[i][right + c] * across + 128) >> 8;
            *out++ = (uint8_t)((mixed[0] * (256 - down) + mixed[1] * down + 128) >> 8);
        }
    }
}

VECTORISED static void mix_light(float *restrict out, const uint8_t *upper, const uint8_t *lower, size_t count,
                                 float down)
{
    for (size_t i = 0; i < count; i++)
        out[i] = (mip_decode(upper[i]) * (1 - down) + mip_decode(lower[i]) * down) * LINEAR_STEPS;
}

/* Replaces the colours that shrink_levels made, and leaves alpha. */
static void shrink_light(uint8_t *out, const uint8_t *const rows[2], int down, int from, int to, float *light)
{
    mix_light(light, rows[0], rows[1], (size_t)from * 4, (float)down / 256);
    for (int x = 0; x < to; x++, out += 4) {
        int source = from == 2 * to ? x * 512 + 128 : source_of(x, from, to);
        const float4 *left = (const float4 *)light + (source >> 8);
        int4 steps =
            __builtin_convertvector(left[0] + (left[from > 1] - left[0]) * ((float)(source & 255) / 256) + 0.5F, int4);
        for (int c = 0; c < 3; c++)
            out[c] = encoded[steps[c] < LINEAR_STEPS ? steps[c] : LINEAR_STEPS];
    }
}

static void store(const struct mipmap_builder *builder, const struct mip_level *level, int y, const uint8_t *row)
{
    int index = mip_rows(level, (int4){y})[0];
    for (int x = 0; x < level->width; x += BLOCK_SIDE, index += BLOCK_TEXELS, row += BLOCK_SIDE * sizeof(uint32_t)) {
        if (builder->wanted && !builder->wanted[index / BLOCK_TEXELS])
            continue;
        if (level->width - x >= BLOCK_SIDE)
            memcpy(builder->mipmap->texels + index, row, BLOCK_SIDE * sizeof(uint32_t));
        else
            memcpy(builder->mipmap->texels + index, row, (size_t)(level->width - x) * sizeof(uint32_t));
    }
}

void mipmap_builder_add(struct mipmap_builder *builder, int y, const uint8_t *row)
{
    const struct mipmap *mipmap = builder->mipmap;
    for (int i = 0; i < mipmap->level_count; i++) {
        const struct mip_level *level = &mipmap->levels[i], *smaller = level + 1;
        store(builder, level, y, row);
        if (i + 1 == mipmap->level_count)
            return;
        int *next = &builder->levels[i + 1].next;
        *next = y ? *next : 0;
        int source = source_of(*next, level->height, smaller->height);
        if (level->height > 1 && y != (source >> 8) + 1) {
            memcpy(builder->levels[i].previous, row, (size_t)level->width * 4);
            return;
        }
        const uint8_t *const rows[] = {level->height > 1 ? builder->levels[i].previous : row, row};
        uint8_t *made = builder->levels[i + 1].row;
        shrink_levels(made, rows, source & 255, level->width, smaller->width);
        if (mipmap->srgb)
            shrink_light(made, rows, source & 255, level->width, smaller->width, builder->light);
        y = (*next)++;
        row = made;
    }
}

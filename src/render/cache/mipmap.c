#include "render/cache/mipmap.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/system/vector.h"
#include "image/colour.h"

enum { BLOCK_BYTES = BLOCK_TEXELS * 4, HUGE_PAGE = 2 << 20, LIGHT_SHIFT = 2 };

struct mipmap_builder {
    struct mipmap *mipmap;
    const uint8_t *wanted;
    struct {
        uint8_t *previous, *row; /* the row before the one being added, and room for that */
        int next;                /* the row that is to be made next */
    } levels[MOST_LEVELS];
    uint16_t *light; /* a row's values, between its two stages */
    struct arena arena;
};

static uint8_t encoded[(UINT16_MAX >> LIGHT_SHIFT) + 1];

static void tabulate(void)
{
    for (size_t level = 0, i = 0; level <= UINT8_MAX; level++)
        for (float end = colour_to_linear(((float)level + 0.5F) / 255) * sizeof encoded;
             i < sizeof encoded && (float)i + 0.5F < end; i++)
            encoded[i] = (uint8_t)level;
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
    builder->light = arena_zeroed(&builder->arena, (size_t)mipmap->levels[0].width * 2, 4 * sizeof *builder->light);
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

VECTORISED static void mix_light(uint16_t *restrict out, const uint8_t *upper, const uint8_t *lower, uint32_t count,
                                 uint16_t down)
{
    for (uint32_t i = 0; i < count; i++) {
        bool alpha = (uint16_t)i % 4 == 3;
        out[i] = fixed_mix(alpha ? (uint16_t)(upper[i] << 8) : mip_decode(upper[i]),
                           alpha ? (uint16_t)(lower[i] << 8) : mip_decode(lower[i]), down);
    }
}

VECTORISED static void halve_light(uint16_t *restrict out, const uint16_t *light, size_t width)
{
    for (size_t x = 0; x < width; x++)
        for (size_t c = 0; c < 4; c++)
            out[x * 4 + c] = (uint16_t)((light[x * 8 + c] + light[x * 8 + 4 + c] + 1) >> 1);
}

/* Colours are mixed as light. `light` has room for two rows. */
static void shrink_light(uint8_t *out, const uint8_t *const rows[2], int down, int from, int to, uint16_t *light)
{
    uint16_t *mixed = light + (size_t)from * 4;
    mix_light(light, rows[0], rows[1], (uint32_t)from * 4, (uint16_t)(down << 8));
    if (from == 2 * to)
        halve_light(mixed, light, (size_t)to);
    for (int i = 0; from != 2 * to && i < 4 * to; i++) {
        int source = source_of(i / 4, from, to), left = (source >> 8) * 4 + i % 4;
        mixed[i] = fixed_mix(light[left], light[left + 4 * (from > 1)], (uint16_t)(source << 8));
    }
    for (size_t i = 0; i < (size_t)to * 4; i += 4) {
        for (size_t c = 0; c < 3; c++)
            out[i + c] = encoded[mixed[i + c] >> LIGHT_SHIFT];
        out[i + 3] = (uint8_t)((mixed[i + 3] + 127 + (mixed[i + 3] >> 8 & 1)) >> 8); /* a half goes to the even level */
    }
}

static void store(const struct mipmap_builder *builder, const struct mip_level *level, int y, const uint8_t *row)
{
    int index = mip_rows(level, (int4){y})[0];
    for (int x = 0; x < level->width; x += BLOCK_SIDE, index += BLOCK_TEXELS, row += BLOCK_SIDE * sizeof(uint32_t)) {
        if (builder->wanted && !builder->wanted[index / BLOCK_TEXELS])
            continue;
        uint32_t *to = builder->mipmap->texels + index;
        if (level->width - x >= BLOCK_SIDE)
            for (size_t i = 0; i < BLOCK_SIDE; i += 4)
                memcpy(to + i * 4, row + i * 4, 4 * sizeof *to);
        else
            for (int i = 0; i < level->width - x; i++)
                memcpy(to + mip_columns((int4){i})[0], row + (size_t)i * 4, sizeof *to);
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
        if (mipmap->srgb)
            shrink_light(made, rows, source & 255, level->width, smaller->width, builder->light);
        else
            shrink_levels(made, rows, source & 255, level->width, smaller->width);
        y = (*next)++;
        row = made;
    }
}

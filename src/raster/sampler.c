#include "raster/sampler.h"

#include <math.h>
#include <string.h>

#include "base/vector.h"

/* One level's four texels for each pixel, and the weights of the second column and row, in 256ths. */
struct footprints {
    int4 corners[4][SAMPLED_QUADS];
    int4 across[SAMPLED_QUADS], down[SAMPLED_QUADS];
};

struct lookup {
    struct footprints levels[2];
    int4 coarser[SAMPLED_QUADS]; /* the weight of the second level */
    int level_count;             /* 1 if that is zero everywhere */
};

struct detail {
    int level, coarser;
    bool nearest;
};

/* The logarithm is linear between powers of two, as llvmpipe has it. */
INLINED struct detail find_detail(const struct sampler *sampler, float4 u, float4 v)
{
    const struct mipmap *mipmap = sampler->mipmap;
    float4 du = (u - u[0]) * (float)mipmap->levels[0].width, dv = (v - v[0]) * (float)mipmap->levels[0].height;
    float4 squares = du * du + dv * dv;
    int32_t log = (((int4)float4_max(squares, float4_splat(squares[2])))[1] & INT32_MAX) - 0x3f800000; /* in 2^-24ths */
    if (log <= 0)
        return (struct detail){.nearest = sampler->sampling.magnify == FILTER_NEAREST};
    bool nearest = sampler->sampling.minify == FILTER_NEAREST;
    int level = (nearest ? log + (1 << 23) : log) >> 24, last = sampler->sampling.mipmaps ? mipmap->level_count - 1 : 0;
    return (struct detail){level < last ? level : last, level < last && !nearest ? log >> 16 & 255 : 0, nearest};
}

INLINED float4 fraction(float4 v)
{
    v = float4_select(float4_abs(v) < 0x1p23F, v, float4_splat(0));
    float4 whole = __builtin_convertvector(__builtin_convertvector(v, int4), float4);
    return v - (whole + __builtin_convertvector(whole > v, float4));
}

/* From 0 to 1. */
INLINED float4 wrapped(enum wrap wrap, float4 v)
{
    return wrap == WRAP_REPEAT  ? fraction(v)
           : wrap == WRAP_CLAMP ? float4_saturate(v)
                                : 1 - float4_abs(2 * fraction(v / 2) - 1);
}

/* Gives the weight of the second of the two texels. */
INLINED int4 find_pair(float4 v, int size, bool repeats, bool nearest, int4 pair[2])
{
    int4 fixed = nearest ? __builtin_convertvector(v * (float)size, int4) << 8
                         : __builtin_convertvector(v * (float)(size * 256) + 0.5F, int4) - 128;
    int4 first = fixed >> 8, last = (int4){0} + (size - 1), zero = {0};
    pair[0] = int4_select(first < 0, repeats ? last : zero, int4_select(first > last, last, first));
    pair[1] = int4_select(first >= last, repeats ? zero : last, first + 1);
    return fixed & 255;
}

INLINED void find_footprint(const struct sampler *sampler, const struct mip_level *level, bool nearest, float4 u,
                            float4 v, struct footprints *out, int quad)
{
    int4 x[2], y[2];
    out->across[quad] = find_pair(u, level->width, sampler->sampling.wrap[0] == WRAP_REPEAT, nearest, x);
    out->down[quad] = find_pair(v, level->height, sampler->sampling.wrap[1] == WRAP_REPEAT, nearest, y);
    for (int i = 0; i < 2; i++) {
        x[i] = mip_columns(x[i]);
        y[i] = mip_rows(level, sampler->top_down ? y[i] : level->height - 1 - y[i]);
    }
    for (int corner = 0; corner < 4; corner++)
        out->corners[corner][quad] = x[corner % 2] + y[corner / 2];
}

VECTORISED static void look_up(struct sampler sampler, const struct quad_coordinates *at, struct lookup *restrict out)
{
    struct detail details[SAMPLED_QUADS];
    int any_coarser = 0;
    for (int quad = 0; quad < SAMPLED_QUADS; quad++) {
        details[quad] = find_detail(&sampler, at->u[quad], at->v[quad]);
        any_coarser |= details[quad].coarser;
    }
    out->level_count = any_coarser ? 2 : 1;
    for (int quad = 0; quad < SAMPLED_QUADS; quad++) {
        struct detail detail = details[quad];
        float4 u = wrapped(sampler.sampling.wrap[0], at->u[quad]), v = wrapped(sampler.sampling.wrap[1], at->v[quad]);
        const struct mip_level *level = &sampler.mipmap->levels[detail.level];
        find_footprint(&sampler, level, detail.nearest, u, v, &out->levels[0], quad);
        if (any_coarser)
            find_footprint(&sampler, level + (detail.coarser > 0), detail.nearest, u, v, &out->levels[1], quad);
        out->coarser[quad] = (int4){0} + detail.coarser;
    }
}

void sampler_mark(const struct sampler *sampler, const struct quad_coordinates *at, uint8_t *blocks)
{
    struct lookup lookup;
    look_up(*sampler, at, &lookup);
    for (int level = 0; level < lookup.level_count; level++) {
        const int32_t *indices = (const int32_t *)lookup.levels[level].corners;
        for (int i = 0; i < 4 * SAMPLED_PIXELS; i++)
            blocks[(uint32_t)indices[i] / BLOCK_TEXELS] = true;
    }
}

/* The alternate bytes of eight texels. */
typedef uint16_t short16 __attribute__((vector_size(32), aligned(16), may_alias));

#define MIX_LEVELS(a, b, weight) (((a) * (256 - (weight)) + (b) * (weight) + 128) >> 8)

/* The weights become the same in both halves of each word. */
INLINED void double_weights(int4 *weights)
{
    for (int quad = 0; quad < SAMPLED_QUADS; quad++)
        weights[quad] |= weights[quad] << 16;
}

VECTORISED static void filter_levels(struct lookup *lookup, uint32_t *out)
{
    enum { COUNT = SAMPLED_QUADS / 2 };
    short16 halves[2][2][COUNT], mixed[COUNT];
    for (int level = 0; level < lookup->level_count; level++) {
        struct footprints *found = &lookup->levels[level];
        double_weights(found->across);
        double_weights(found->down);
        const short16 *texels = (short16 *)found->corners, *across = (short16 *)found->across,
                      *down = (short16 *)found->down;
        for (int i = 0; i < COUNT; i++) {
            for (int half = 0; half < 2; half++) {
                short16 rows[2];
                for (int row = 0; row < 2; row++)
                    rows[row] = MIX_LEVELS(texels[2 * row * COUNT + i] >> 8 * half & 255,
                                           texels[(2 * row + 1) * COUNT + i] >> 8 * half & 255, across[i]);
                halves[level][half][i] = MIX_LEVELS(rows[0], rows[1], down[i]);
            }
        }
    }
    double_weights(lookup->coarser);
    const short16 *coarser = (short16 *)lookup->coarser;
    for (int i = 0, last = lookup->level_count - 1; i < COUNT; i++)
        mixed[i] = MIX_LEVELS(halves[0][0][i], halves[last][0][i], coarser[i]) |
                   MIX_LEVELS(halves[0][1][i], halves[last][1][i], coarser[i]) << 8;
    memcpy(out, mixed, sizeof mixed);
}

INLINED void add_light(const struct lookup *lookup, int level, int channel, float *restrict sums)
{
    const struct footprints *found = &lookup->levels[level];
    const int32_t *texels = (const int32_t *)found->corners, *coarser = (const int32_t *)lookup->coarser;
    const int32_t *across = (const int32_t *)found->across, *down = (const int32_t *)found->down;
    for (int i = 0; i < SAMPLED_PIXELS; i++) {
        float values[4], x = (float)across[i] / 256, y = (float)down[i] / 256;
        for (int corner = 0; corner < 4; corner++) {
            float value = (float)(texels[corner * SAMPLED_PIXELS + i] >> 8 * channel & 255);
            values[corner] = channel == 3 ? value * (1.0F / 255) : mip_decode(value);
        }
        float upper = values[0] + (values[1] - values[0]) * x, lower = values[2] + (values[3] - values[2]) * x;
        float value = upper + (lower - upper) * y;
        sums[i] = level ? sums[i] + (value - sums[i]) * ((float)coarser[i] / 256) : value;
    }
}

VECTORISED static void filter_light(const struct lookup *lookup, uint32_t out[restrict 2][SAMPLED_PIXELS])
{
    float sums[4][SAMPLED_PIXELS];
    for (int channel = 0; channel < 3; channel++)
        add_light(lookup, 0, channel, sums[channel]);
    add_light(lookup, 0, 3, sums[3]);
    if (lookup->level_count > 1) {
        for (int channel = 0; channel < 3; channel++)
            add_light(lookup, 1, channel, sums[channel]);
        add_light(lookup, 1, 3, sums[3]);
    }
    for (size_t word = 0; word < 2; word++)
        for (int i = 0; i < SAMPLED_PIXELS; i++)
            out[word][i] = (uint32_t)(int32_t)(sums[2 * word][i] * 65535 + 0.5F) |
                           (uint32_t)(int32_t)(sums[2 * word + 1][i] * 65535 + 0.5F) << 16;
}

void sampler_read(const struct sampler *sampler, const struct quad_coordinates *at, uint32_t out[2][SAMPLED_PIXELS])
{
    struct lookup lookup;
    look_up(*sampler, at, &lookup);
    const uint32_t *texels = sampler->mipmap->texels;
    /* Each index is replaced by its texel, in a loop of its own, so that many loads can be under way at once. */
    for (int level = 0; level < lookup.level_count; level++) {
        uint32_t *corners = (uint32_t *)lookup.levels[level].corners;
#pragma GCC unroll 8
        for (int i = 0; i < 4 * SAMPLED_PIXELS; i++)
            corners[i] = texels[corners[i]];
    }
    if (sampler->mipmap->srgb)
        filter_light(&lookup, out);
    else
        filter_levels(&lookup, out[0]);
}

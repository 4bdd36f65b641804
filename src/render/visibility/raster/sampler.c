#include "render/visibility/raster/sampler.h"

#include <math.h>
#include <string.h>

#include "base/system/vector.h"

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
    log += (int32_t)(MAP_LOD_BIAS * (1 << 24));
    if (log <= 0)
        return (struct detail){.nearest = sampler->sampling.magnify == FILTER_NEAREST};
    bool nearest = sampler->sampling.minify == FILTER_NEAREST;
    bool one_level = nearest || sampler->one_level;
    int level = (one_level ? log + (1 << 23) : log) >> 24,
        last = sampler->sampling.mipmaps ? mipmap->level_count - 1 : 0;
    return (struct detail){level < last ? level : last, level < last && !one_level ? log >> 16 & 255 : 0, nearest};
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
    return (fixed & 255) | (fixed & 255) << 16;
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
    out->mixes = any_coarser != 0;
    for (int quad = 0; quad < SAMPLED_QUADS; quad++) {
        struct detail detail = details[quad];
        float4 u = wrapped(sampler.sampling.wrap[0], at->u[quad]), v = wrapped(sampler.sampling.wrap[1], at->v[quad]);
        const struct mip_level *level = &sampler.mipmap->levels[detail.level];
        find_footprint(&sampler, level, detail.nearest, u, v, &out->levels[0], quad);
        if (any_coarser)
            find_footprint(&sampler, level + (detail.coarser > 0), detail.nearest, u, v, &out->levels[1], quad);
        out->coarser[quad] = (int4){0} + detail.coarser * 0x10001;
    }
}

void sampler_look_up(const struct sampler *sampler, const struct quad_coordinates *at, struct lookup *out)
{
    look_up(*sampler, at, out);
}

bool sampler_is_laid_out_like(const struct sampler *sampler, const struct sampler *other)
{
    const struct sampling *a = &sampler->sampling, *b = &other->sampling;
    const struct mip_level *first = sampler->mipmap->levels, *second = other->mipmap->levels;
    return first->width == second->width && first->height == second->height && sampler->top_down == other->top_down &&
           a->minify == b->minify && a->magnify == b->magnify && a->mipmaps == b->mipmaps && a->wrap[0] == b->wrap[0] &&
           a->wrap[1] == b->wrap[1];
}

void lookup_mark(const struct lookup *lookup, uint8_t *blocks)
{
    for (int level = 0; level <= lookup->mixes; level++) {
        const int32_t *indices = (const int32_t *)lookup->levels[level].corners;
        for (int i = 0; i < 4 * SAMPLED_PIXELS; i++)
            blocks[(uint32_t)indices[i] / BLOCK_TEXELS] = true;
    }
}

/* One texel of each pixel lies in nearly all the cache lines that the quad reads. */
void sampler_prefetch(const struct sampler *sampler, const struct lookup *lookup)
{
    const uint32_t *texels = sampler->mipmap->texels;
    for (int level = 0; level <= lookup->mixes; level++)
        for (int quad = 0; quad < SAMPLED_QUADS; quad++)
            for (int pixel = 0; pixel < 4; pixel++)
                __builtin_prefetch(texels + lookup->levels[level].corners[pixel][quad][pixel], 0, 2);
}

/* The filters see each word as two halves, and take the low bytes of those apart from the high ones. */
typedef uint16_t half_word __attribute__((may_alias));
enum { HALVES = 2 * SAMPLED_PIXELS };

INLINED uint16_t mix(bool light, uint16_t a, uint16_t b, uint16_t weight)
{
    return light ? fixed_mix(a, b, (uint16_t)(weight << 8))
                 : (uint16_t)((uint16_t)((a << 8) + (uint16_t)(b - a) * weight + 128) >> 8);
}

INLINED void filter_level(bool light, const half_word *restrict texels, const struct footprints *found,
                          half_word out[restrict 2][HALVES])
{
    const half_word *across = (const half_word *)found->across, *down = (const half_word *)found->down;
    for (uint16_t i = 0; i < (uint16_t)HALVES; i++) {
        uint16_t low[4], high[4], is_alpha = (uint16_t) - (i & 1);
        for (int corner = 0; corner < 4; corner++) {
            uint16_t both = texels[corner * HALVES + i], upper = both >> 8;
            low[corner] = light ? mip_decode(both & 255) : both & 255;
            high[corner] = light ? (mip_decode(upper) & ~is_alpha) | (upper * 257 & is_alpha) : upper;
        }
        out[0][i] = mix(light, mix(light, low[0], low[1], across[i]), mix(light, low[2], low[3], across[i]), down[i]);
        out[1][i] =
            mix(light, mix(light, high[0], high[1], across[i]), mix(light, high[2], high[3], across[i]), down[i]);
    }
}

INLINED void filter_as(bool light, uint32_t texels[2][4 * SAMPLED_PIXELS], const struct lookup *lookup,
                       half_word *restrict out)
{
    int last = lookup->mixes;
    half_word levels[2][2][HALVES];
    for (int level = 0; level <= last; level++)
        filter_level(light, (const half_word *)texels[level], &lookup->levels[level], levels[level]);
    const half_word *coarser = (const half_word *)lookup->coarser;
    for (int i = 0; i < HALVES; i++) {
        uint16_t low = mix(light, levels[0][0][i], levels[last][0][i], coarser[i]);
        uint16_t high = mix(light, levels[0][1][i], levels[last][1][i], coarser[i]);
        out[i] = light ? low : (uint16_t)(low | high << 8);
        if (light)
            out[HALVES + i] = high;
    }
}

VECTORISED static void filter(bool light, uint32_t texels[2][4 * SAMPLED_PIXELS], const struct lookup *lookup,
                              half_word *restrict out)
{
    if (light)
        filter_as(true, texels, lookup, out);
    else
        filter_as(false, texels, lookup, out);
}

void sampler_read(const struct sampler *sampler, const struct lookup *lookup, uint32_t out[][SAMPLED_PIXELS])
{
    _Alignas(32) uint32_t found[2][4 * SAMPLED_PIXELS];
    const uint32_t *texels = sampler->mipmap->texels;
    for (int level = 0; level <= lookup->mixes; level++) {
        const uint32_t *indices = (const uint32_t *)lookup->levels[level].corners;
#pragma GCC unroll 8
        for (int i = 0; i < 4 * SAMPLED_PIXELS; i++)
            found[level][i] = texels[indices[i]];
    }
    filter(sampler->mipmap->srgb, found, lookup, (half_word *)out);
}

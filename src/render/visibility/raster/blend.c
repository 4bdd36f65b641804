#include "render/visibility/raster/blend.h"

#include "base/system/vector.h"

typedef uint8_t byte4 __attribute__((vector_size(4)));

INLINED int32_t pack(float4 colour)
{
    return (int32_t) __builtin_convertvector(float4_to_levels(colour, UINT8_MAX), byte4);
}

/* As in gpu/state.c. */
INLINED float4 blended(enum blend blend, float4 source, float4 under)
{
    const int4 alpha = {0, 0, 0, -1};
    float4 over = source * float4_select(alpha, float4_splat(1), float4_splat(source[3])) + under * (1 - source[3]);
    return blend == BLEND_ALPHA  ? over
           : blend == BLEND_TINT ? float4_select(alpha, over, under * source)
           : blend == BLEND_GLOW ? float4_select(alpha, under, under + source)
                                 : source;
}

INLINED int test_late(struct blend_state state, const struct fragment *fragment, const float4 source[QUAD_PIXELS],
                      float4 *depths, int samples)
{
    int4 kept = (float4){source[0][3], source[1][3], source[2][3], source[3][3]} != DISCARDED_ALPHA, coverage = {0};
    for (int sample = 0; sample < samples; sample++) {
        float4 depth = depth_at(fragment->depth, sample, samples);
        int4 passes = kept & ((sample_bits(sample) & fragment->coverage) != 0);
        if (state.late_depth) {
            passes &= depth <= depths[sample];
            depths[sample] = float4_select(passes, depth, depths[sample]);
        }
        coverage |= passes & sample_bits(sample);
    }
    return int4_or_lanes(coverage);
}

/* Of two levels. */
INLINED int4 product(int4 a, int4 b)
{
    int4 whole = a * b;
    return (whole + (whole >> 8) + 128) >> 8;
}

/* It rounds as llvmpipe does, which shows once a faint colour is divided by its alpha. */
INLINED int4 bytes_over(int4 source, int4 under)
{
    int4 alpha = source >> 24 & 255, result = {0};
    for (int shift = 0; shift < 32; shift += 8) {
        int4 sum =
            (shift == 24 ? alpha : product(source >> shift & 255, alpha)) + product(under >> shift & 255, 255 - alpha);
        result |= (int4)((uint4)((sum | (sum > 255)) & 255) << shift);
    }
    return result;
}

INLINED void put_bytes(enum blend blend, const float4 source[QUAD_PIXELS], int coverage, int4 *colours, int samples)
{
    int4 packed = {pack(source[0]), pack(source[1]), pack(source[2]), pack(source[3])}, under = {0}, result = packed;
    for (int sample = 0; sample < samples; sample++) {
        /* A pixel's samples mostly lie over one colour. */
        if (blend == BLEND_ALPHA && (sample == 0 || int4_or_lanes(under ^ colours[sample])))
            result = bytes_over(packed, under = colours[sample]);
        colours[sample] = int4_select((sample_bits(sample) & coverage) != 0, result, colours[sample]);
    }
}

INLINED void put_floats(enum blend blend, const float4 source[QUAD_PIXELS], unsigned coverage, float4 *colours)
{
    for (; coverage; coverage &= coverage - 1) {
        int bit = __builtin_ctz(coverage);
        colours[bit] = blended(blend, source[bit % QUAD_PIXELS], colours[bit]);
    }
}

VECTORISED static void blend_each(const struct framebuffer *framebuffer, struct blend_state state,
                                  const struct shaded_fragment *fragments, size_t count, const float4 *colours,
                                  size_t stride)
{
    int samples = framebuffer->samples;
    bool bytes = framebuffer->image->format == IMAGE_8_BIT;
    for (size_t i = 0; i < count; i++) {
        const struct fragment *fragment = &fragments[i].fragment;
        const float4 *lower = colours + fragments[i].first_pixel;
        const float4 source[QUAD_PIXELS] = {lower[0], lower[1], lower[stride], lower[stride + 1]};
        struct tile *tile = framebuffer_tile(framebuffer, fragment->x, fragment->y);
        ptrdiff_t first = (ptrdiff_t)tile_quad(fragment->x, fragment->y) * samples;
        int coverage =
            state.discards ? test_late(state, fragment, source, tile->depths + first, samples) : fragment->coverage;
        if (!bytes)
            put_floats(state.blend, source, (unsigned)coverage, (float4 *)tile->colours + first * QUAD_PIXELS);
        else if (state.blend == BLEND_REPLACE && samples == MOST_SAMPLES)
            put_bytes(BLEND_REPLACE, source, coverage, (int4 *)tile->colours + first, MOST_SAMPLES);
        else
            put_bytes(state.blend, source, coverage, (int4 *)tile->colours + first, samples);
    }
}

void blend_fragments(const struct framebuffer *framebuffer, struct blend_state state,
                     const struct shaded_fragment *fragments, size_t count, const float4 *colours, size_t stride)
{
    blend_each(framebuffer, state, fragments, count, colours, stride);
}

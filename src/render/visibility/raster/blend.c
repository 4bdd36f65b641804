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

/* Two of each pixel's levels, with room for a product. */
typedef uint16_t level_pairs __attribute__((vector_size(16)));

INLINED level_pairs product(level_pairs a, level_pairs b)
{
    level_pairs whole = a * b;
    return (whole + (whole >> 8) + 128) >> 8;
}

/* It rounds as llvmpipe does, which shows once a faint colour is divided by its alpha. */
INLINED int4 bytes_over(int4 source, int4 under)
{
    const level_pairs alpha = (level_pairs)(((uint4)source >> 24) * 0x10001),
                      opaque = (level_pairs)((uint4)source | 0xff000000);
    level_pairs even = product(opaque & 255, alpha) + product((level_pairs)under & 255, 255 - alpha);
    level_pairs odd = product(opaque >> 8, alpha) + product((level_pairs)under >> 8, 255 - alpha);
    return (int4)(((even | -(even >> 8)) & 255) | (odd | -(odd >> 8)) << 8);
}

INLINED int4 pack_quad(const float4 source[QUAD_PIXELS])
{
    return (int4){pack(source[0]), pack(source[1]), pack(source[2]), pack(source[3])};
}

INLINED void put_bytes(enum blend blend, int4 packed, int coverage, int4 *colours, int samples)
{
    for (int sample = 0; sample < samples; sample++)
        colours[sample] =
            int4_select((sample_bits(sample) & coverage) != 0,
                        blend == BLEND_ALPHA ? bytes_over(packed, colours[sample]) : packed, colours[sample]);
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
            put_bytes(BLEND_REPLACE, pack_quad(source), coverage, (int4 *)tile->colours + first, MOST_SAMPLES);
        else
            put_bytes(state.blend, pack_quad(source), coverage, (int4 *)tile->colours + first, samples);
    }
}

void blend_fragments(const struct framebuffer *framebuffer, struct blend_state state,
                     const struct shaded_fragment *fragments, size_t count, const float4 *colours, size_t stride)
{
    blend_each(framebuffer, state, fragments, count, colours, stride);
}

/* In 8 bits, a discarded pixel becomes a clear one. */
VECTORISED static void keep_each(bool bytes, const struct shaded_fragment *fragments, size_t count,
                                 const float4 *colours, size_t stride, float4 *kept)
{
    for (size_t i = 0; i < count; i++) {
        const float4 *lower = colours + fragments[i].first_pixel;
        const float4 source[QUAD_PIXELS] = {lower[0], lower[1], lower[stride], lower[stride + 1]};
        if (bytes)
            *kept++ = (float4)pack_quad(source);
        for (int pixel = 0; !bytes && pixel < QUAD_PIXELS; pixel++)
            *kept++ = source[pixel];
    }
}

void blend_keep(const struct framebuffer *framebuffer, const struct shaded_fragment *fragments, size_t count,
                const float4 *colours, size_t stride, float4 *kept)
{
    keep_each(framebuffer->image->format == IMAGE_8_BIT, fragments, count, colours, stride, kept);
}

VECTORISED static void blend_each_kept(const struct framebuffer *framebuffer, int x, int y,
                                       const struct kept_fragment *fragments, size_t count)
{
    int samples = framebuffer->samples;
    float4 *colours = (float4 *)framebuffer_tile(framebuffer, x, y)->colours +
                      (size_t)(tile_quad(x, y) * samples) * blend_kept_size(framebuffer);
    for (const struct kept_fragment *each = fragments; each < fragments + count; each++) {
        if (framebuffer->image->format == IMAGE_8_BIT) {
            put_bytes(BLEND_ALPHA, (int4)*each->colours, each->coverage, (int4 *)colours, samples);
            continue;
        }
        unsigned coverage = each->coverage;
        for (int pixel = 0; pixel < QUAD_PIXELS; pixel++)
            coverage &= each->colours[pixel][3] == DISCARDED_ALPHA ? ~(0x1111U << pixel) : ~0U;
        put_floats(each->blend, each->colours, coverage, colours);
    }
}

void blend_kept(const struct framebuffer *framebuffer, int x, int y, const struct kept_fragment *fragments,
                size_t count)
{
    blend_each_kept(framebuffer, x, y, fragments, count);
}

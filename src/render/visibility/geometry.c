#include "render/visibility/geometry.h"

#include <string.h>

#include "base/graphics/vectors.h"
#include "base/system/vector.h"

void geometry_clear(struct frame *frame, unsigned channels)
{
    const void *nothing[CHANNEL_COUNT] = {[CHANNEL_DEPTH] = (float[]){0, 0, 0, 1},
                                          [CHANNEL_NORMAL] = (float[4]){0},
                                          [CHANNEL_ALBEDO] = (float[4]){0},
                                          [CHANNEL_MASK] = (uint8_t[]){0, 0, 0, UINT8_MAX},
                                          [CHANNEL_ID] = (uint16_t[]){0, 0, 0, UINT16_MAX}};
    for (enum channel c = CHANNEL_DEPTH; c < CHANNEL_COUNT; c++) {
        if (!(channels & CHANNEL_BIT(c)))
            continue;
        struct image *image = &frame->images[c];
        image->opaque = false;
        image_fill(image, (struct rect){0, 0, image->width, image->height}, nothing[c]);
    }
}

/* One of the packed pixels. */
struct pixel {
    const struct visibility_draw *draw;
    const float4 *bands; /* its value in the first */
    int lane;            /* in its quad */
};

INLINED float4 varying_of(struct pixel pixel, enum varying varying, int size)
{
    float4 value = {0};
    for (int c = 0; c < size; c++) {
        unsigned slot = (unsigned)pixel.draw->layout.slots[varying][c];
        value[c] = pixel.bands[(size_t)(slot / 4) * BAND_PIXELS][slot % 4];
    }
    return value;
}

INLINED bool has_varying(struct pixel pixel, enum varying varying)
{
    return pixel.draw->layout.slots[varying][0] >= 0;
}

INLINED bool has_map(struct pixel pixel, enum material_map map)
{
    return pixel.draw->maps.taken & MAP_BIT(map);
}

INLINED uint32_t word_of(struct pixel pixel, int word)
{
    return ((uint4)pixel.bands[(ptrdiff_t)(pixel.draw->layout.bands + word / 4) * BAND_PIXELS])[word % 4];
}

/* As in varyings.glsl. */
INLINED float4 texel_of(struct pixel pixel, enum material_map map)
{
    int word = pixel.draw->maps.first_words[map];
    uint32_t first = word_of(pixel, word);
    if (!material_maps[map].srgb)
        return __builtin_convertvector((int4)(((uint4){0} + first) >> (uint4){0, 8, 16, 24} & UINT8_MAX), float4) *
               (1.0F / UINT8_MAX);
    uint32_t second = word_of(pixel, word + 1);
    return __builtin_convertvector((int4)((uint4){first, second, first >> 16, second >> 16} & UINT16_MAX), float4) *
           (1.0F / UINT16_MAX);
}

/* As in base.glsl. */
INLINED float4 base_colour(struct pixel pixel)
{
    const struct channel_material *material = &pixel.draw->material;
    float4 base = material->colour;
    if (has_varying(pixel, VARYING_COLOUR))
        base *= float4_saturate(varying_of(pixel, VARYING_COLOUR, 4));
    if (has_map(pixel, MAP_COLOR)) {
        float4 texel = texel_of(pixel, MAP_COLOR);
        float alpha = has_map(pixel, MAP_CUTOUT) ? texel_of(pixel, MAP_CUTOUT)[3] : material->cutout ? 1 : texel[3];
        if (material->premultiplied_map)
            texel /= texel[3] > 1e-5F ? texel[3] : 1e-5F;
        texel[3] = alpha;
        base *= texel;
    }
    if (has_map(pixel, MAP_OPACITY)) {
        float4 opacity = texel_of(pixel, MAP_OPACITY);
        base[3] *= opacity[3] * float4_max_lanes(opacity * (float4){1, 1, 1, 0});
    }
    return base;
}

INLINED float4 nonzero_or(float4 v, float4 otherwise)
{
    return dot(v, v) > 1e-36F ? v : otherwise;
}

INLINED float4 offset_at(struct pixel pixel, int lane)
{
    pixel.bands += (lane % 2 - pixel.lane % 2) + (lane / 2 - pixel.lane / 2) * BAND_WIDTH;
    return varying_of(pixel, VARYING_OFFSET, 3);
}

/* As in normal.glsl. `view` is towards the camera, and of any length. */
INLINED float4 shading_normal(struct pixel pixel, float4 offset, float4 view)
{
    const float4 zero = {0};
    float scale = 1 / sqrtf(dot(offset, offset));
    float4 across = offset_at(pixel, pixel.lane | 1) - offset_at(pixel, pixel.lane & 2);
    float4 upward = offset_at(pixel, pixel.lane | 2) - offset_at(pixel, pixel.lane & 1);
    float4 plane = nonzero_or(cross(across * scale, upward * scale), view);
    float4 normal = unit_or(nonzero_or(varying_of(pixel, VARYING_NORMAL, 3), plane), zero);
    float side = dot(normal, plane) < 0 ? -1 : 1;
    if (!has_map(pixel, MAP_NORMAL))
        return normal * side;
    float4 texel = texel_of(pixel, MAP_NORMAL) * 2 - 1, mapped = normal * texel[2];
    if (has_varying(pixel, VARYING_TANGENT)) {
        float4 given = varying_of(pixel, VARYING_TANGENT, 4), tangent = {given[0], given[1], given[2], 0};
        tangent = unit_or(tangent - normal * dot(normal, tangent), zero);
        float4 bitangent = cross(normal, tangent) * (float)((given[3] > 0) - (given[3] < 0));
        mapped += (tangent * texel[0] + bitangent * texel[1]) * pixel.draw->material.normal_scale;
    }
    return unit_or(mapped, normal) * side;
}

/* What is the same for all of a frame's pixels. */
struct frame_axes {
    float4 back;       /* the direction that the camera looks from */
    float4 normals[3]; /* the rows of the turn into the normals' frame */
    bool orthographic;
};

static float4 row_of(const mat4s *matrix, int row)
{
    return (float4){matrix->raw[0][row], matrix->raw[1][row], matrix->raw[2][row], 0};
}

INLINED void store_pixel(struct image *images, unsigned channels, size_t index, const struct frame_axes *axes,
                         struct pixel pixel, uint16_t id)
{
    float4 offset = varying_of(pixel, VARYING_OFFSET, 3);
    if (channels & CHANNEL_BIT(CHANNEL_DEPTH)) {
        float depth = -dot(axes->back, offset);
        memcpy(images[CHANNEL_DEPTH].floats + 4 * index, &(float4){depth, depth, depth, 1}, sizeof(float4));
    }
    if (channels & CHANNEL_BIT(CHANNEL_NORMAL)) {
        float4 normal = shading_normal(pixel, offset, axes->orthographic ? axes->back : -offset);
        normal = (float4){dot(axes->normals[0], normal), dot(axes->normals[1], normal), dot(axes->normals[2], normal)};
        normal = unit_or(normal, normal) + (float4){0, 0, 0, 1};
        memcpy(images[CHANNEL_NORMAL].floats + 4 * index, &normal, sizeof normal);
    }
    if (channels & CHANNEL_BIT(CHANNEL_ALBEDO)) {
        float4 albedo = base_colour(pixel);
        albedo[3] = 1;
        memcpy(images[CHANNEL_ALBEDO].floats + 4 * index, &albedo, sizeof albedo);
    }
    if (channels & CHANNEL_BIT(CHANNEL_MASK))
        memset(images[CHANNEL_MASK].pixels + 4 * index, UINT8_MAX, 4);
    if (channels & CHANNEL_BIT(CHANNEL_ID))
        memcpy(images[CHANNEL_ID].shorts + 4 * index, (uint16_t[]){id, id, id, UINT16_MAX}, 4 * sizeof id);
}

/* The tests of a draw that discards: of its alpha, and then of its depth, which is written if it passes. */
INLINED bool passes_late(const struct framebuffer *framebuffer, const struct fragment *fragment, struct pixel pixel)
{
    const struct channel_material *material = &pixel.draw->material;
    float alpha = base_colour(pixel)[3], depth = depth_at(fragment->depth, 0, 1)[pixel.lane];
    float4 *nearest =
        &framebuffer_tile(framebuffer, fragment->x, fragment->y)->depths[tile_quad(fragment->x, fragment->y)];
    if ((material->translucent && alpha <= 0.5F * material->colour[3]) || alpha < material->alpha_cutoff ||
        !(depth <= (*nearest)[pixel.lane]))
        return false;
    (*nearest)[pixel.lane] = depth;
    return true;
}

VECTORISED static void store_each(const struct geometry_pass *pass, const struct visibility_draw *draw,
                                  const struct frame_axes *axes, const struct packed_quads *quads,
                                  const struct quad_run *run)
{
    const int width = pass->framebuffer->image->width, height = pass->framebuffer->image->height;
    const unsigned channels = pass->plan->outputs.channels;
    const struct shaded_fragment *first = quads->fragments + run->first_fragment;
    for (const struct shaded_fragment *each = first; each < first + run->fragment_count; each++) {
        for (unsigned left = each->fragment.coverage; left; left &= left - 1) {
            int lane = __builtin_ctz(left);
            int x = 2 * each->fragment.x + lane % 2, y = height - 1 - (2 * each->fragment.y + lane / 2);
            struct pixel pixel = {draw, quads->varyings + each->first_pixel + (lane / 2 * BAND_WIDTH + lane % 2), lane};
            if (x < width && y >= 0 &&
                (!draw->raster.discards || passes_late(pass->framebuffer, &each->fragment, pixel)))
                store_pixel(pass->frame->images, channels, (size_t)y * (size_t)width + (size_t)x, axes, pixel,
                            (uint16_t)pass->instances[each->instance].id);
        }
    }
}

void geometry_store(const struct geometry_pass *pass, const struct visibility_draw *draw,
                    const struct packed_quads *quads, const struct quad_run *run)
{
    const struct viewpoint *seen = &pass->state->viewpoint;
    const mat4s turn = plan_find_builtin(pass->plan, NORMAL_FRAME_UNIFORM)->get(pass->state);
    const struct frame_axes axes = {
        row_of(&seen->view, 2), {row_of(&turn, 0), row_of(&turn, 1), row_of(&turn, 2)}, seen->projection.m33 == 1};
    store_each(pass, draw, &axes, quads, run);
}

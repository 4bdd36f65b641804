#include "render/visibility/sampled_maps.h"

#include <string.h>

static bool same_lookup(const struct sampled_map *a, const struct sampled_map *b)
{
    bool same = a->uv_set == b->uv_set && sampler_is_laid_out_like(&a->sampler, &b->sampler);
    for (int i = 0; i < 9; i++)
        same &= a->transform.raw[i / 3][i % 3] == b->transform.raw[i / 3][i % 3];
    return same;
}

/* Gives the map's first word, or -1 if only the driver can sample it. */
static int add_map(struct sampled_maps *maps, const struct texture *texture, int uv_set, mat3s transform)
{
    struct mapped_image *image = mapped_image_find(maps->cache, maps->assets, texture);
    if (!image)
        return -1;
    struct sampled_map map = {
        image, {mapped_image_mipmap(image), texture->sampling, texture->top_down}, uv_set, transform, maps->words};
    map.lookup = maps->lookup_count;
    for (const struct sampled_map *other = maps->items; other < maps->items + maps->count; other++) {
        if (!same_lookup(other, &map))
            continue;
        if (other->image == image && !maps->uber)
            return other->first_word;
        map.lookup = other->lookup;
    }
    maps->lookup_count += map.lookup == maps->lookup_count;
    *ARRAY_PUSH(maps->items, maps->count) = map;
    maps->words += sampler_words(&map.sampler);
    return map.first_word;
}

const char *sampled_maps_add(void *user, enum material_map map, const struct texture *texture, int uv_set,
                             mat3s transform)
{
    struct sampled_maps *maps = user;
    int word = texture ? add_map(maps, texture, uv_set, transform) : maps->words;
    bool srgb = material_maps[map].srgb;
    maps->words += texture ? 0 : srgb ? 2 : 1;
    maps->taken |= word < 0 ? 0 : MAP_BIT(map);
    maps->first_words[map] = word;
    return word < 0 ? NULL : text_format(maps->arena, "sampled_%s(%d)", srgb ? "light" : "levels", word);
}

/* Where a slot's values begin in two rows of quads. */
static const float *rows_of(const struct packed_quads *quads, int slot, int row)
{
    return (const float *)(quads->varyings + (ptrdiff_t)(slot / 4) * BAND_PIXELS + (ptrdiff_t)row * BAND_WIDTH) +
           slot % 4;
}

INLINED float4 gather_quad(const float *rows, ptrdiff_t quad)
{
    const float *lower = rows + 8 * quad, *upper = lower + (ptrdiff_t)4 * BAND_WIDTH;
    return (float4){lower[0], lower[4], upper[0], upper[4]};
}

static void find_coordinates(const struct sampled_map *map, const struct packed_quads *quads, int row,
                             const struct varying_layout *layout, struct quad_coordinates *out)
{
    _Static_assert(SAMPLED_QUADS == BAND_WIDTH / 2, "the sampler takes one row of quads");
    const int *slots = layout->slots[VARYING_UV + map->uv_set];
    const float *us = rows_of(quads, slots[0], row), *vs = rows_of(quads, slots[1], row);
    const mat3s m = map->transform;
    for (ptrdiff_t quad = 0; quad < SAMPLED_QUADS; quad++) {
        float4 u = gather_quad(us, quad), v = gather_quad(vs, quad);
        out->u[quad] = m.m00 * u + m.m10 * v + m.m20;
        out->v[quad] = m.m01 * u + m.m11 * v + m.m21;
    }
}

static void look_up_all(const struct sampled_maps *maps, const struct packed_quads *quads, int row,
                        const struct varying_layout *layout, struct lookup *lookups)
{
    int done = 0;
    for (const struct sampled_map *map = maps->items; map < maps->items + maps->count; map++) {
        if (map->lookup < done)
            continue;
        struct quad_coordinates at;
        find_coordinates(map, quads, row, layout, &at);
        sampler_look_up(&map->sampler, &at, &lookups[done++]);
    }
}

/* From four arrays of words to one vector for each pixel. */
static void store_band(uint4 *lower_row, const uint4 words[4][SAMPLED_QUADS])
{
    for (int quad = 0; quad < SAMPLED_QUADS; quad++, lower_row += 2) {
        const float4 given[] = {(float4)words[0][quad], (float4)words[1][quad], (float4)words[2][quad],
                                (float4)words[3][quad]};
        float4 pixels[QUAD_PIXELS];
        float4_transpose(given, pixels);
        for (int pixel = 0; pixel < QUAD_PIXELS; pixel++)
            lower_row[pixel / 2 * BAND_WIDTH + pixel % 2] = (uint4)pixels[pixel];
    }
}

void sampled_maps_read(const struct sampled_maps *maps, const struct packed_quads *quads, const struct quad_run *run,
                       const struct varying_layout *layout)
{
    struct lookup lookups[2][MAP_COUNT];
    uint4 words[2 * MAP_COUNT + 3][SAMPLED_QUADS];
    memset(words, UINT8_MAX, (size_t)sampled_maps_bands(maps) * 4 * sizeof *words); /* white, unless a map has them */
    /* Each row of quads is looked up one round early, so that its texels arrive while the row before is filtered. */
    for (int row = run->first_row - 2, end = run->first_row + run->rows; maps->words && row < end; row += 2) {
        const struct lookup *now = lookups[row / 2 & 1];
        struct lookup *next = lookups[~(row / 2) & 1];
        if (row + 2 < end)
            look_up_all(maps, quads, row + 2, layout, next);
        for (const struct sampled_map *map = maps->items; map < maps->items + maps->count; map++) {
            if (row + 2 < end)
                sampler_prefetch(&map->sampler, &next[map->lookup]);
            if (row >= run->first_row)
                sampler_read(&map->sampler, &now[map->lookup], (uint32_t(*)[SAMPLED_PIXELS])words[map->first_word]);
        }
        for (ptrdiff_t band = 0; row >= run->first_row && band < sampled_maps_bands(maps); band++)
            store_band((uint4 *)quads->varyings + (run->draw->varying_count + band) * BAND_PIXELS +
                           (ptrdiff_t)row * BAND_WIDTH,
                       (const uint4(*)[SAMPLED_QUADS])words[4 * band]);
    }
}

void sampled_maps_mark(const struct sampled_maps *maps, const struct packed_quads *quads, const struct quad_run *run,
                       const struct varying_layout *layout)
{
    struct lookup lookups[MAP_COUNT];
    for (int row = run->first_row; row < run->first_row + run->rows; row += 2) {
        look_up_all(maps, quads, row, layout, lookups);
        for (const struct sampled_map *map = maps->items; map < maps->items + maps->count; map++)
            if (mapped_image_flags(map->image))
                lookup_mark(&lookups[map->lookup], mapped_image_flags(map->image));
    }
}

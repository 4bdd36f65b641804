#include "render/deferred/maps.h"

#include <string.h>

static bool same_lookup(const struct sampled_map *a, const struct sampled_map *b)
{
    const struct sampling *first = &a->sampler.sampling, *second = &b->sampler.sampling;
    bool same = a->picture == b->picture && a->uv_set == b->uv_set && a->sampler.top_down == b->sampler.top_down &&
                first->minify == second->minify && first->magnify == second->magnify &&
                first->wrap[0] == second->wrap[0] && first->wrap[1] == second->wrap[1];
    for (int i = 0; i < 9; i++)
        same &= a->transform.raw[i / 3][i % 3] == b->transform.raw[i / 3][i % 3];
    return same;
}

int sampled_maps_add(struct sampled_maps *maps, struct assets *assets, const struct texture *texture, int uv_set,
                     mat3s transform)
{
    struct error found_again_when_checked;
    const struct picture_facts *facts =
        texture->pass || texture->picture_count != 1
            ? NULL
            : assets_header(assets, texture->pictures, texture->place, &found_again_when_checked);
    if (!facts || facts->shape.format != IMAGE_8_BIT)
        return -1;
    struct mapped_picture *picture = mapped_picture_get(maps->cache, texture, facts);
    struct sampled_map map = {picture,
                              {mapped_picture_mipmap(picture), texture->sampling, texture->top_down},
                              uv_set,
                              transform,
                              maps->words};
    for (size_t i = 0; i < maps->count; i++)
        if (same_lookup(&maps->items[i], &map))
            return maps->items[i].first_word;
    *ARRAY_PUSH(maps->items, maps->count) = map;
    maps->words += sampler_words(&map.sampler);
    return map.first_word;
}

INLINED float4 gather_quad(const float4 *lower, int component)
{
    const float *first = (const float *)lower + component, *upper = (const float *)(lower + BATCH_WIDTH) + component;
    return (float4){first[0], first[4], upper[0], upper[4]};
}

/* Of the quads in two rows. The places are those of vertex_vary. */
static void find_coordinates(const struct sampled_map *map, const struct shading_batch *batch, int row, int second_uvs,
                             struct quad_coordinates *out)
{
    _Static_assert(SAMPLED_QUADS == BATCH_WIDTH / 2, "the sampler takes one row of quads");
    int set = map->uv_set, band = set ? second_uvs + set / 3 : 0, component = set == 0 ? 3 : set == 2 ? 2 : 0;
    const float4 *us = batch->varyings + (ptrdiff_t)band * BATCH_PIXELS + (ptrdiff_t)row * BATCH_WIDTH;
    const float4 *vs = set ? us : us + BATCH_PIXELS;
    const mat3s m = map->transform;
    for (ptrdiff_t quad = 0; quad < SAMPLED_QUADS; quad++) {
        float4 u = gather_quad(us + 2 * quad, component), v = gather_quad(vs + 2 * quad, component + (set > 0));
        out->u[quad] = m.m00 * u + m.m10 * v + m.m20;
        out->v[quad] = m.m01 * u + m.m11 * v + m.m21;
    }
}

void sampled_maps_read(const struct sampled_maps *maps, const struct shading_batch *batch, const struct batch_run *run,
                       int second_uvs)
{
    uint32_t words[2 * MAP_COUNT + 4][SAMPLED_PIXELS];
    memset(words[maps->words], 0, 3 * sizeof *words);
    for (int row = run->first_row; maps->count && row < run->first_row + run->rows; row += 2) {
        for (const struct sampled_map *map = maps->items; map < maps->items + maps->count; map++) {
            struct quad_coordinates at;
            find_coordinates(map, batch, row, second_uvs, &at);
            sampler_read(&map->sampler, &at, &words[map->first_word]);
        }
        for (ptrdiff_t band = 0; band < sampled_maps_bands(maps); band++) {
            uint4 *to = (uint4 *)batch->varyings + (run->draw->varying_count + band) * BATCH_PIXELS +
                        (ptrdiff_t)row * BATCH_WIDTH;
            uint32_t(*from)[SAMPLED_PIXELS] = &words[4 * band];
            for (int i = 0; i < SAMPLED_PIXELS; i++)
                to[i / 4 * 2 + i % 2 + i / 2 % 2 * BATCH_WIDTH] =
                    (uint4){from[0][i], from[1][i], from[2][i], from[3][i]};
        }
    }
}

void sampled_maps_mark(const struct sampled_maps *maps, const struct shading_batch *batch, const struct batch_run *run,
                       int second_uvs)
{
    for (const struct sampled_map *map = maps->items; map < maps->items + maps->count; map++) {
        uint8_t *flags = mapped_picture_flags(map->picture);
        for (int row = run->first_row; flags && row < run->first_row + run->rows; row += 2) {
            struct quad_coordinates at;
            find_coordinates(map, batch, row, second_uvs, &at);
            sampler_mark(&map->sampler, &at, flags);
        }
    }
}

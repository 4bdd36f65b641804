#include "render/trace/scene/map.h"

#include <stdlib.h>
#include <string.h>

#include "image/colour.h"
#include "render/material/maps.h"

void trace_maps_init(struct trace_maps *maps)
{
    for (int i = 0; i <= UINT8_MAX; i++) {
        maps->levels[0][i] = (float)i / UINT8_MAX;
        maps->levels[1][i] = colour_to_linear(maps->levels[0][i]);
    }
}

void trace_maps_finish(struct trace_maps *maps)
{
    mapped_images_finish(&maps->mipmaps);
    free(maps->deep);
}

const struct trace_map *trace_maps_add(struct trace_maps *maps, const struct material_use *use, enum material_map map,
                                       struct error *err)
{
    struct assets *assets = maps->cache->assets;
    const struct map_use *given = &use->material.maps[map];
    struct trace_map *added = arena_zeroed(maps->arena, 1, sizeof *added);
    const struct texture *texture = &added->texture;
    added->texture = maps_texture(use, map, maps->arena);
    added->levels = maps->levels[texture->srgb];
    added->uv_set = maps_uv_set(use, given);
    mat3s transform = material_map_transform(given);
    for (int c = 0; c < 3; c++) {
        added->rows[0][c] = transform.raw[c][0];
        added->rows[1][c] = texture->top_down ? transform.raw[c][1] : (float)(c == 2) - transform.raw[c][1];
    }
    struct mapped_image *image = mapped_image_find(&maps->cache->mapped_images, assets, texture);
    if (image) {
        mapped_images_add(&maps->mipmaps, image);
        added->mipmap = mapped_image_mipmap(image);
        added->texels = fabsf(transform.m00 * transform.m11 - transform.m01 * transform.m10) *
                        (float)added->mipmap->levels->width * (float)added->mipmap->levels->height;
        return added;
    }
    if (!assets_check_texture(assets, texture, err))
        return NULL;
    if (assets_texture_stack(assets, texture).count > 1) {
        error_fill(err, ERROR_INPUT, texture->place, "a material's map is one image, but this has several");
        return NULL;
    }
    return POINTER_PUSH(maps->deep, maps->deep_count) = added;
}

bool trace_maps_load(struct trace_maps *maps, int threads, struct error *err)
{
    struct assets *assets = maps->cache->assets;
    for (size_t i = 0; i < maps->deep_count; i++) {
        struct trace_map *map = maps->deep[i];
        map->image = assets_image(assets, map->texture.bitmaps, map->texture.place, err);
        if (!map->image)
            return false;
    }
    return mapped_images_build(&maps->mipmaps, false, assets, threads, err);
}

/* The two texels round a coordinate, and the weight of the second. */
struct span {
    int texels[2];
    float share;
};

INLINED float fraction(float x)
{
    x = clamp(x, -0x1p23F, 0x1p23F);
    x -= (float)(int)x;
    return x < 0 ? x + 1 : x;
}

INLINED struct span span_at(float at, int size, enum wrap wrap, bool nearest)
{
    at = wrap == WRAP_REPEAT  ? fraction(at)
         : wrap == WRAP_CLAMP ? clamp(at, 0, 1)
                              : 1 - fabsf(2 * fraction(at / 2) - 1);
    at = at * (float)size + 0.5F;
    int second = (int)at, first = second - 1, last = size - 1;
    float share = at - (float)second;
    return (struct span){{first >= 0            ? first
                          : wrap == WRAP_REPEAT ? last
                                                : 0,
                          second <= last        ? second
                          : wrap == WRAP_REPEAT ? 0
                                                : last},
                         nearest ? (float)(share >= 0.5F) : share};
}

/* The last level whose texels are no larger than the cone. */
INLINED int level_for(const struct trace_map *map, float area)
{
    float texels = area * map->texels;
    uint32_t bits;
    memcpy(&bits, &texels, sizeof bits);
    int level = texels >= 4 ? ((int)(bits >> 23) - 127) / 2 : 0;
    return level < map->mipmap->level_count ? level : map->mipmap->level_count - 1;
}

static void read_deep(const struct trace_map *map, struct span x, struct span y, float4 texels[4])
{
    for (int i = 0; i < 4; i++) {
        float rgba[4];
        image_get(map->image, x.texels[i % 2], y.texels[i / 2], rgba);
        for (int c = 0; c < 4; c++)
            texels[i][c] = c < 3 && map->texture.srgb && map->image->format != IMAGE_FLOAT ? colour_to_linear(rgba[c])
                                                                                           : clamp(rgba[c], 0, 1e20F);
    }
}

float4 trace_map_read(const struct trace_map *map, const struct map_place *place, bool by_alpha)
{
    const float *uv = place->uv[map->uv_set];
    const struct sampling *sampling = &map->texture.sampling;
    int level = map->mipmap && !by_alpha ? level_for(map, place->areas[map->uv_set]) : 0;
    const struct mip_level *mip = map->mipmap ? &map->mipmap->levels[level] : NULL;
    bool nearest = !level && sampling->magnify == FILTER_NEAREST;
    struct span x = span_at(map->rows[0][0] * uv[0] + map->rows[0][1] * uv[1] + map->rows[0][2],
                            mip ? mip->width : map->image->width, sampling->wrap[0], nearest);
    struct span y = span_at(map->rows[1][0] * uv[0] + map->rows[1][1] * uv[1] + map->rows[1][2],
                            mip ? mip->height : map->image->height, sampling->wrap[1], nearest);
    float4 texels[4];
    if (mip) {
        int4 indices = mip_columns((int4){x.texels[0], x.texels[1], x.texels[0], x.texels[1]}) +
                       mip_rows(mip, (int4){y.texels[0], y.texels[0], y.texels[1], y.texels[1]});
        for (int i = 0; i < 4; i++) {
            const uint8_t *bytes = (const uint8_t *)&map->mipmap->texels[indices[i]];
            texels[i] = (float4){map->levels[bytes[0]], map->levels[bytes[1]], map->levels[bytes[2]],
                                 (float)bytes[3] * (1.0F / UINT8_MAX)};
        }
    } else {
        read_deep(map, x, y, texels);
    }
    for (int i = 0; by_alpha && i < 4; i++)
        texels[i] *= (float4){texels[i][3], texels[i][3], texels[i][3], 1};
    float4 value = mix(mix(texels[0], texels[1], x.share), mix(texels[2], texels[3], x.share), y.share);
    return by_alpha && value[3] > 0 ? value / (float4){value[3], value[3], value[3], 1} : value;
}

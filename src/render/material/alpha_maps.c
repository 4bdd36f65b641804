#include "render/material/alpha_maps.h"

#include <stdlib.h>

#include "image/alpha.h"

static bool is_image(const struct map_use *map)
{
    return map->texture && !map->texture->pass && map->texture->bitmap_count == 1;
}

static bool line_up(const struct material_use *use, const struct map_use *a, const struct map_use *b)
{
    bool same = text_equal(material_coordinates(use, a), material_coordinates(use, b)) &&
                a->texture->top_down == b->texture->top_down;
    for (int axis = 0; axis < 2; axis++)
        same &= a->texture->sampling.wrap[axis] == b->texture->sampling.wrap[axis];
    mat3s first = material_map_transform(a), second = material_map_transform(b);
    for (int i = 0; i < 9; i++)
        same &= first.raw[i / 3][i % 3] == second.raw[i / 3][i % 3];
    return same;
}

/* Whether the premultiplied map takes in the opacity map. */
static bool takes_opacity(const struct material_use *use)
{
    const struct map_use *colour = &use->material.maps[MAP_COLOR], *opacity = &use->material.maps[MAP_OPACITY];
    return is_image(opacity) && (!colour->texture || (is_image(colour) && line_up(use, colour, opacity)));
}

/* The one whose coordinates and sampling the premultiplied map has. */
static const struct map_use *leading_map(const struct material_use *use)
{
    return &use->material.maps[use->material.maps[MAP_COLOR].texture ? MAP_COLOR : MAP_OPACITY];
}

static void destroy_bitmap(void *bitmap)
{
    image_finish(&((struct bitmap *)bitmap)->pixels);
    free(bitmap);
}

/* NULL if the material's own maps will do. One that cannot be read is reported when it is sampled. With an `emission`,
 * the colours are its. */
static const struct bitmap *premultiplied(const struct material_use *use, const struct texture *emission,
                                          struct scene_cache *cache)
{
    static const uint8_t white[] = {255, 255, 255, 255};
    const struct material *material = &use->material;
    const struct map_use *leading = leading_map(use);
    bool masked = material->alpha == ALPHA_MASK, with_opacity = takes_opacity(use);
    /* Under a scene's own blending, a clear texel's colour may show. */
    if (!is_image(leading) || !(masked || (material_is_translucent(use) && !object_gives(use->object, OBJECT_BLEND))))
        return NULL;
    const struct bitmap_facts *header = assets_undecoded(cache->assets, leading->texture->bitmaps);
    if (!with_opacity && header && header->shape.opaque)
        return NULL;

    const struct alpha_test test = {(float)(material->alpha_cutoff / material->color[3]), leading->texture->sampling};
    const float settings[] = {masked, test.cutoff, (float)test.sampling.magnify, (float)test.sampling.wrap[0],
                              (float)test.sampling.wrap[1]};
    struct digest key = digest_of(settings, masked ? sizeof settings : sizeof *settings);
    const struct texture *textures[] = {material->maps[MAP_COLOR].texture,
                                        with_opacity ? material->maps[MAP_OPACITY].texture : NULL, emission};
    struct bitmap sources[COUNT_OF(textures)];
    struct error ignored;
    for (size_t i = 0; i < COUNT_OF(textures); i++) {
        if (!textures[i])
            continue;
        sources[i] = *textures[i]->bitmaps;
        sources[i].substitute = white;
        const struct bitmap_facts *facts = assets_facts(cache->assets, &sources[i], NOWHERE, &ignored);
        if (!facts)
            return NULL;
        key = digest_add(digest_add(key, &i, sizeof i), &facts->digest, sizeof facts->digest);
    }
    struct bitmap *made = cache_get(&cache->premultiplied, key);
    if (!made) {
        enum { OVERHEAD = 16384 }; /* so that empty ones are bounded too */
        const struct image *images[COUNT_OF(textures)] = {0};
        for (size_t i = 0; i < COUNT_OF(textures); i++)
            if (textures[i] && !(images[i] = assets_image(cache->assets, &sources[i], NOWHERE, &ignored)))
                return NULL;
        made = memory_zeroed(1, sizeof *made);
        *made = (struct bitmap){.digest = key};
        alpha_premultiply(images[0], images[1], images[2], masked ? &test : NULL, &made->pixels);
        cache_put(&cache->premultiplied, key, made, image_bytes(&made->pixels) + OVERHEAD, destroy_bitmap);
    }
    return made->pixels.data ? made : NULL;
}

static bool has_vertex_alpha(const struct material_use *use)
{
    const struct attributes *vertices = &use->surface->mesh.vertices;
    const struct attribute *colours = attributes_find(vertices, ATTRIBUTE_COLOR);
    for (size_t i = 0; colours && colours->size == 4 && i < vertices->rows; i++)
        if (colours->values[i * 4 + 3] < 1)
            return true;
    return false;
}

bool alpha_maps_give_coverage(const struct material_use *use, struct scene_cache *cache)
{
    return use->material.alpha == ALPHA_MASK && object_is_plain(use->object) && !material_is_glass(use) &&
           (!use->material.maps[MAP_OPACITY].texture || takes_opacity(use)) && is_image(leading_map(use)) &&
           leading_map(use)->texture->sampling.mipmaps && !has_vertex_alpha(use) && premultiplied(use, NULL, cache);
}

static struct map_use at_full_detail(struct map_use map, struct arena *arena)
{
    if (!is_image(&map))
        return map;
    struct texture *texture = ARENA_CLONE(arena, *map.texture);
    texture->sampling.mipmaps = false;
    map.texture = texture;
    return map;
}

bool alpha_maps_add_emission(struct effect *effect, struct material_use *use, struct scene_cache *cache)
{
    struct map_use *emission = &use->material.maps[MAP_EMISSIVE];
    bool fits = is_image(emission) && is_image(leading_map(use)) && line_up(use, emission, leading_map(use));
    const struct bitmap *bitmap = fits ? premultiplied(use, emission->texture, cache) : NULL;
    if (!bitmap)
        return false;
    struct texture *texture = ARENA_CLONE(effect->arena, *emission->texture);
    texture->bitmaps = bitmap;
    emission->texture = texture;
    return true;
}

/* Channels and shadow maps cannot blend, and a shrunken net would fail their tests everywhere. */
bool alpha_maps_are_tested(const struct draw *draw)
{
    return draw->group->use.material.alpha == ALPHA_MASK || draw->output > OUTPUT_OPACITY;
}

bool alpha_maps_add(struct effect *effect, struct material_use *use, const struct draw *draw, struct scene_cache *cache)
{
    struct material *material = &use->material;
    struct map_use *maps = material->maps, leading = *leading_map(use);
    const struct bitmap *bitmap = premultiplied(use, NULL, cache);
    bool tested = alpha_maps_are_tested(draw);
    if (tested)
        maps[MAP_OPACITY] = at_full_detail(maps[MAP_OPACITY], effect->arena);
    if (!bitmap)
        return false;
    if (tested)
        maps[MAP_CUTOUT] = at_full_detail(maps[MAP_COLOR], effect->arena);
    else if (takes_opacity(use))
        maps[MAP_OPACITY] = (struct map_use){0};
    struct texture *texture = ARENA_CLONE(effect->arena, *leading.texture);
    texture->bitmaps = bitmap;
    maps[MAP_COLOR] = leading;
    maps[MAP_COLOR].texture = texture;
    effect_define_if(effect, "COVERAGE", draw->by_coverage);
    if (draw->by_coverage)
        effect_set_floats(effect, "u_colorMapSize",
                          (float[]){(float)bitmap->pixels.width, (float)bitmap->pixels.height}, 2);
    return true;
}

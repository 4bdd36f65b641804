#include "render/material/maps.h"

#include <ctype.h>

enum { MOST_SAMPLERS = 16, LONGEST_LAYER = 2048 };

/* The maps that one sampler serves have one texture. */
struct samplers {
    struct texture textures[MAP_COUNT];
    struct digest digests[MAP_COUNT];
    size_t count;
};

static size_t sampler_for(struct samplers *samplers, struct texture texture)
{
    struct digest digest = texture_digest((struct digest){0}, &texture);
    if (texture.bitmap_count)
        digest = digest_add(digest, &texture.bitmaps->heed, sizeof texture.bitmaps->heed);
    for (size_t i = 0; i < samplers->count; i++)
        if (digest_equal(samplers->digests[i], digest))
            return i;
    samplers->textures[samplers->count] = texture;
    samplers->digests[samplers->count] = digest;
    return samplers->count++;
}

/* Turned over if need be, so that coordinate 0 is at the bottom. */
static struct image resampled(const struct image *image, const struct texture *texture, struct size size,
                              struct arena *arena)
{
    struct image layer = {size.width, size.height,
                          .pixels = arena_zeroed(arena, (size_t)size.width * (size_t)size.height, 4)};
    image_resample(image, texture->sampling.magnify == FILTER_NEAREST, texture->top_down, &layer);
    return layer;
}

/* The layers of an array have one size. */
static bool add_array(struct effect *effect, const struct texture *const *textures, size_t count, struct assets *assets,
                      struct error *err)
{
    enum { SHORTEST_LAYER = 64 }; /* so that a few unfiltered texels stay sharp */
    const struct image *images[MAP_COUNT];
    struct size size = {SHORTEST_LAYER, SHORTEST_LAYER};
    for (size_t i = 0; i < count; i++) {
        images[i] = assets_image(assets, textures[i]->bitmaps, textures[i]->place, err);
        if (!images[i])
            return false;
        size = (struct size){(int)fmin(fmax(size.width, images[i]->width), LONGEST_LAYER),
                             (int)fmin(fmax(size.height, images[i]->height), LONGEST_LAYER)};
    }
    struct bitmap *layers = arena_zeroed(effect->arena, count, sizeof *layers);
    for (size_t i = 0; i < count; i++)
        layers[i] = bitmap_from_pixels(resampled(images[i], textures[i], size, effect->arena));
    effect_set_texture(effect, "u_mapArray",
                       (struct texture){.bitmaps = layers, .bitmap_count = count, .sampling.mipmaps = true});
    return true;
}

static const char *macro_name(struct arena *arena, enum material_map map, const char *suffix)
{
    char *name = text_format(arena, "%s_%s", material_maps[map].name, suffix);
    for (char *c = name; *c; c++)
        *c = (char)toupper(*c);
    return name;
}

/* `layers` gets each one's layer in the array, or -1 if it has a sampler of its own. */
static bool add_samplers(struct effect *effect, const struct samplers *samplers, int layers[MAP_COUNT],
                         struct assets *assets, struct error *err)
{
    size_t room = MOST_SAMPLERS - effect->textures.count - effect->other_samplers,
           left_over = samplers->count > room ? samplers->count - room + 1 : 0;
    const struct texture *packed[MAP_COUNT];
    size_t packed_count = 0;
    struct buffer declarations = {0};
    /* The maps of the rarer extensions come last, and go into the array first. */
    for (size_t i = samplers->count; i-- > 0;) {
        const struct texture *texture = &samplers->textures[i];
        layers[i] = packed_count < left_over && !texture->pass ? (int)packed_count : -1;
        if (layers[i] >= 0) {
            packed[packed_count++] = texture;
            continue;
        }
        effect_set_texture(effect, text_format(effect->arena, "u_map%zu", i), *texture);
        buffer_printf(&declarations, "uniform sampler2D u_map%zu; ", i);
    }
    effect_define(effect, "MAP_SAMPLERS", arena_adopt(effect->arena, buffer_take(&declarations)));
    return !packed_count || add_array(effect, packed, packed_count, assets, err);
}

static bool holds_normals(enum material_map map)
{
    return map == MAP_NORMAL || map == MAP_CLEARCOAT_NORMAL;
}

void maps_heed_files(struct material *material, struct assets *assets, struct arena *arena)
{
    for (enum material_map i = 0; i < MAP_COUNT; i++) {
        const struct texture *texture = material->maps[i].texture;
        if (!texture || texture->bitmap_count != 1)
            continue;
        bool colours = material_maps[i].srgb && !texture->untagged;
        if (!colours && !holds_normals(i))
            continue;
        struct stack stack = assets_stack(assets, texture->bitmaps);
        enum photo_heed heed = photo_tags_changing(&stack, colours ? PHOTO_PROFILE | PHOTO_TRANSFER : PHOTO_NORMALS);
        const struct texture *heeding = heed ? texture_heeding(arena, texture, heed) : NULL;
        /* Damage is left to be found in the bitmap that was named, which has a substitute. */
        if (heeding && assets_facts(assets, heeding->bitmaps, NOWHERE, &(struct error){0}))
            material->maps[i].texture = heeding;
    }
}

struct texture maps_texture(const struct material_use *use, enum material_map map, struct arena *arena)
{
    static const uint8_t white[] = {255, 255, 255, 255}, flat[] = {128, 128, 255, 255},
                         along_tangent[] = {255, 128, 255, 255};
    struct texture texture = *use->material.maps[map].texture;
    texture.srgb = material_maps[map].srgb;
    if (!texture.pass && texture.bitmap_count == 1) {
        struct bitmap *bitmap = ARENA_CLONE(arena, *texture.bitmaps);
        bitmap->substitute = map == MAP_ANISOTROPY ? along_tangent : holds_normals(map) ? flat : white;
        texture.bitmaps = bitmap;
    }
    return texture;
}

int maps_uv_set(const struct material_use *use, const struct map_use *map)
{
    return text_equal(material_coordinates(use, map), ATTRIBUTE_TEXCOORD) ? 0 : map->uv_set;
}

static const char *driver_lookup(struct arena *arena, struct texture texture, enum material_map map, size_t sampler,
                                 int layer)
{
    const char *uv = macro_name(arena, map, "UV");
    const char *value = layer < 0 ? text_format(arena, "texture(u_map%zu, %s, %.2f)", sampler, uv, MAP_LOD_BIAS)
                                  : text_format(arena, "array_map(%s, %d.0, ivec2(%d, %d))", uv, layer,
                                                texture.sampling.wrap[0], texture.sampling.wrap[1]);
    /* Only a texture of its own can be decoded by the driver. */
    bool encoded = texture.srgb && (layer >= 0 || (texture.pass && map != MAP_EMISSIVE));
    return encoded ? text_format(arena, "decode_map(%s)", value) : value;
}

static void define_coordinates(struct effect *effect, const struct material_use *use, enum material_map map,
                               size_t index)
{
    effect_define(effect, macro_name(effect->arena, map, "UV"),
                  text_format(effect->arena, "transform_uv(u_mapTransforms[%zu], v%s)", index,
                              material_coordinates(use, &use->material.maps[map]) + 1));
}

bool maps_add(struct effect *effect, const struct material_use *use, struct wanted_maps maps,
              const struct map_sampler *sampler, struct assets *assets, unsigned *uv_sets, struct error *err)
{
    struct arena *arena = effect->arena;
    struct samplers samplers = {0};
    size_t sampler_of[MAP_COUNT], count = 0;
    int layers[MAP_COUNT];
    const char *sampled[MAP_COUNT] = {0};
    unsigned present = 0, white = use->uber ? (maps.own | maps.white) & ~MAP_BIT(MAP_ANISOTROPY) : 0;
    for (enum material_map i = 0; i < MAP_COUNT; i++) {
        const struct map_use *map = &use->material.maps[i];
        if (!(maps.own & MAP_BIT(i)) || !map->texture) {
            if (white & MAP_BIT(i))
                sampled[i] = sampler->add(sampler->user, i, NULL, 0, glms_mat3_identity());
            continue;
        }
        present |= MAP_BIT(i);
        struct texture texture = maps_texture(use, i, arena);
        int set = maps_uv_set(use, map);
        *uv_sets |= 1U << set;
        sampled[i] = sampler ? sampler->add(sampler->user, i, &texture, set, material_map_transform(map)) : NULL;
        sampler_of[i] = sampled[i] ? 0 : sampler_for(&samplers, texture);
    }
    if (!(present | white))
        return true;
    if (!add_samplers(effect, &samplers, layers, assets, err))
        return false;
    mat3s transforms[MAP_COUNT] = {0};
    for (enum material_map i = 0; i < MAP_COUNT; i++) {
        if (!((present | white) & MAP_BIT(i)))
            continue;
        effect_define(effect, macro_name(arena, i, "MAP"),
                      sampled[i]
                          ? sampled[i]
                          : driver_lookup(arena, maps_texture(use, i, arena), i, sampler_of[i], layers[sampler_of[i]]));
        if (sampled[i] && !(maps.located & MAP_BIT(i)))
            continue;
        define_coordinates(effect, use, i, count);
        transforms[count++] = material_map_transform(&use->material.maps[i]);
    }
    count += !count; /* an array cannot be empty */
    effect_define(effect, "MAPS", text_format(arena, "%zu", count));
    effect_set_floats(effect, "u_mapTransforms", (const float *)transforms, count * 9);
    return true;
}

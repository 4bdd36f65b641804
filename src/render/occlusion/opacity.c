#include "render/occlusion/opacity.h"

static struct opacity_map map_of(const struct material_use *use, enum material_map which, bool wanted,
                                 struct assets *assets)
{
    const struct map_use *map = &use->material.maps[which];
    if (!wanted || !map->texture || map->texture->pass)
        return (struct opacity_map){0};
    struct error checked_when_planned;
    const struct image *image = assets_image(assets, map->texture->bitmaps, NOWHERE, &checked_when_planned);
    return (struct opacity_map){image ? map : NULL, image,
                                attributes_find(&use->surface->mesh.vertices, material_coordinates(use, map))};
}

struct opacity opacity_of(const struct material_use *use, struct assets *assets)
{
    bool built_in = !use->object->shader.stages[STAGE_FRAGMENT];
    bool alpha = built_in && (use->material.alpha == ALPHA_MASK || material_is_translucent(use));
    bool glass = built_in && material_is_glass(use);
    const struct attribute *colours = attributes_find(&use->surface->mesh.vertices, ATTRIBUTE_COLOR);
    return (struct opacity){use,
                            alpha,
                            glass,
                            colours && colours->size == 4 ? colours : NULL,
                            map_of(use, MAP_COLOR, alpha, assets),
                            map_of(use, MAP_OPACITY, alpha, assets),
                            map_of(use, MAP_TRANSMISSION, glass, assets),
                            map_of(use, MAP_METALLIC_ROUGHNESS, glass, assets)};
}

static float interpolate(const struct attribute *attribute, int component, const uint32_t corners[3], vec3s weights)
{
    float sum = 0;
    for (int c = 0; attribute && component < attribute->size && c < 3; c++)
        sum += weights.raw[c] * attribute->values[(size_t)corners[c] * (size_t)attribute->size + (size_t)component];
    return sum;
}

static int wrap_texel(float at, enum wrap wrap, int size)
{
    at = wrap == WRAP_REPEAT ? at - floorf(at) : wrap == WRAP_MIRROR ? fabsf(at - 2 * roundf(at / 2)) : at;
    return (int)fminf(fmaxf(at * (float)size, 0), (float)size - 1);
}

static vec4s texel_of(const struct opacity_map *map, const uint32_t corners[3], vec3s weights)
{
    vec4s value = glms_vec4_one();
    if (!map->use)
        return value;
    const struct texture *texture = map->use->texture;
    vec3s uv = {
        {interpolate(map->coordinates, 0, corners, weights), interpolate(map->coordinates, 1, corners, weights), 1}};
    uv = map->use->transformed ? glms_mat3_mulv(map->use->transform, uv) : uv;
    int x = wrap_texel(uv.x, texture->sampling.wrap[0], map->image->width),
        y = wrap_texel(uv.y, texture->sampling.wrap[1], map->image->height);
    image_get(map->image, x, texture->top_down ? y : map->image->height - 1 - y, value.raw);
    return value;
}

float opacity_at(const struct opacity *opacity, const uint32_t corners[3], vec3s weights)
{
    const struct material *material = &opacity->use->material;
    double alpha = 1;
    if (opacity->has_alpha) {
        vec4s cutout = texel_of(&opacity->cutout, corners, weights);
        alpha = material->color[3] * texel_of(&opacity->colour, corners, weights).w * cutout.w *
                glms_vec3_max(glms_vec3(cutout)) *
                (opacity->colours ? interpolate(opacity->colours, 3, corners, weights) : 1);
        alpha = material->alpha == ALPHA_MASK ? alpha >= material->alpha_cutoff : alpha;
    }
    if (opacity->is_glass) {
        double metallic =
            material->specular_glossiness ? 0 : material->metallic * texel_of(&opacity->metallic, corners, weights).z;
        alpha *= 1 - material->transmission * texel_of(&opacity->transmission, corners, weights).x * (1 - metallic) *
                         glm_lerp(0.55F, 0.85F, glms_vec3_hadd(vec3_at(material->color, 0)) / 3);
    }
    return (float)alpha;
}

#include "render/plan/alpha_bounds.h"

struct alpha_map alpha_bounds_map(const struct material_use *use, enum material_map which, struct assets *assets)
{
    const struct map_use *map = &use->material.maps[which];
    if (!map->texture || map->texture->pass)
        return (struct alpha_map){0};
    const struct attribute *uv = attributes_find(&use->surface->mesh.vertices, material_coordinates(use, map));
    struct error checked_when_planned;
    const struct image *image =
        uv && uv->size >= 2 ? assets_image(assets, map->texture->bitmaps, NOWHERE, &checked_when_planned) : NULL;
    if (!image || (image->opaque && which != MAP_OPACITY))
        return (struct alpha_map){0};
    return (struct alpha_map){map, image, uv, which == MAP_OPACITY, 4 * (int64_t)image_area(image) + 4096};
}

static int wrapped(int texel, enum wrap wrap, int size)
{
    if (texel >= 0 && texel < size)
        return texel;
    int period = wrap == WRAP_MIRROR ? 2 * size : size, within = (texel % period + period) % period;
    return within < size ? within : period - 1 - within;
}

/* Columns and rows, both ends included, before they are wrapped. */
struct texel_box {
    int first[2], last[2];
};

static bool any_reaches(struct alpha_map *map, struct texel_box box, float least)
{
    const struct image *image = map->image;
    const struct texture *texture = map->use->texture;
    for (int v = box.first[1]; v <= box.last[1]; v++) {
        int y = wrapped(v, texture->sampling.wrap[1], image->height);
        y = texture->top_down ? y : image->height - 1 - y;
        for (int u = box.first[0]; u <= box.last[0]; u++) {
            int x = wrapped(u, texture->sampling.wrap[0], image->width);
            vec4s texel = glms_vec4_one();
            if (image->format == IMAGE_8_BIT && !map->brightness)
                texel.w = (float)((const uint8_t *)image_at(image, x, y))[3] / UINT8_MAX;
            else
                image_get(image, x, y, texel.raw);
            if (texel.w * (map->brightness ? glms_vec3_max(glms_vec3(texel)) : 1) >= least || --map->budget < 0)
                return true;
        }
    }
    return false;
}

/* Moves each side in, up to a line that has such a texel. Returns whether there is one. */
static bool shrink(struct alpha_map *map, struct texel_box *box, float least)
{
    for (int side = 0; side < 4; side++) {
        int axis = side < 2, *end = side % 2 ? &box->last[axis] : &box->first[axis];
        for (struct texel_box line = *box; box->first[axis] <= box->last[axis]; *end += side % 2 ? -1 : 1) {
            line.first[axis] = line.last[axis] = *end;
            if (any_reaches(map, line, least))
                break;
        }
        if (box->first[axis] > box->last[axis])
            return false;
    }
    return true;
}

/* Keeps the part where a value, which is given at the triangle's corners, is not negative. */
static void cut(struct alpha_polygon *polygon, vec3s values)
{
    struct alpha_polygon kept = {.count = 0};
    for (int i = 0; i < polygon->count; i++) {
        vec3s from = polygon->weights[i], to = polygon->weights[(i + 1) % polygon->count];
        float start = glms_vec3_dot(from, values), end = glms_vec3_dot(to, values);
        if (start >= 0 && kept.count < (int)COUNT_OF(kept.weights))
            kept.weights[kept.count++] = from;
        if ((start >= 0) != (end >= 0) && kept.count < (int)COUNT_OF(kept.weights))
            kept.weights[kept.count++] = glms_vec3_lerp(from, to, start / (start - end));
    }
    *polygon = kept;
}

bool alpha_bounds_find(struct alpha_map *map, const uint32_t corners[3], float least, struct alpha_polygon *polygon)
{
    if (!map->image || map->budget < 0)
        return true;
    const struct sampling *sampling = &map->use->texture->sampling;
    const float sizes[] = {(float)map->image->width, (float)map->image->height};
    const float blur = sampling->magnify == FILTER_NEAREST ? 0 : 0.5F; /* how far past its edge a texel shows */
    vec3s at[2];                                                       /* each axis at the corners, in texels */
    for (int c = 0; c < 3; c++) {
        const float *given = map->coordinates->values + (size_t)corners[c] * (size_t)map->coordinates->size;
        vec3s uv = {{given[0], given[1], 1}};
        uv = map->use->transformed ? glms_mat3_mulv(map->use->transform, uv) : uv;
        at[0].raw[c] = uv.x * sizes[0];
        at[1].raw[c] = uv.y * sizes[1];
        if (!(fabsf(at[0].raw[c]) + fabsf(at[1].raw[c]) < 1e9F))
            return true;
    }
    struct texel_box box, middle;
    bool tiled[2];
    for (int a = 0; a < 2; a++) {
        float low = glms_vec3_min(at[a]) - blur, high = glms_vec3_max(at[a]) + blur;
        tiled[a] = sampling->wrap[a] != WRAP_CLAMP && high - low > 2 * sizes[a];
        if (sampling->wrap[a] == WRAP_CLAMP || tiled[a]) {
            low = tiled[a] ? 0 : glm_clamp(low, 0, sizes[a] - 1);
            high = tiled[a] ? sizes[a] : glm_clamp(high, 0, sizes[a]);
        }
        box.first[a] = (int)floorf(low);
        box.last[a] = (int)fmaxf(ceilf(high) - 1, floorf(low));
        middle.first[a] = middle.last[a] = box.first[a] + (box.last[a] - box.first[a]) / 2;
    }
    if (!polygon)
        return any_reaches(map, middle, least) || any_reaches(map, box, least);
    struct texel_box seen = box;
    if (!shrink(map, &seen, least))
        return false;
    /* A side that has not moved cuts nothing, since a clamped map goes on past it. */
    for (int a = 0; a < 2; a++) {
        if (!tiled[a] && seen.first[a] > box.first[a])
            cut(polygon, glms_vec3_subs(at[a], (float)seen.first[a] - blur));
        if (!tiled[a] && seen.last[a] < box.last[a])
            cut(polygon, glms_vec3_adds(glms_vec3_negate(at[a]), (float)seen.last[a] + 1 + blur));
    }
    return true;
}

#include "render/trace/paths/media.h"

/* A solid may be in several meshes. */
static bool is_same_medium(const struct trace_material *a, const struct trace_material *b)
{
    return a == b || (b->solid && a->glass == b->glass && a->given->ior == b->given->ior &&
                      a->given->dispersion == b->given->dispersion &&
                      !int4_or_lanes((a->absorption != b->absorption) | (a->colour != b->colour)));
}

/* The index of the one that a face leads out of; or -1. */
static int find_left(const struct media *media, const struct trace_material *material, bool front)
{
    int at = media->count - 1;
    while (at >= 0 && !(is_same_medium(media->items[at], material) && media->inside_out[at] == front))
        at--;
    return at;
}

struct face_search {
    const struct geometry *geometry;
    const struct trace_material *material;
    float4 direction;
    bool front;
};

static bool is_wanted_face(void *user, const struct ray_hit *hit)
{
    const struct face_search *search = user;
    return is_same_medium(search->material, hit_material(search->geometry, hit)) &&
           hit_is_front(search->geometry, hit, search->direction) == search->front;
}

bool media_is_boundary(const struct media *media, const struct geometry *geometry,
                       const struct trace_material *material, bool front, const struct ray *ray, float from)
{
    return find_left(media, material, front) >= 0 ||
           hierarchy_occludes(geometry->hierarchy, &(struct ray){ray->origin, ray->direction, from, INFINITY},
                              is_wanted_face, &(struct face_search){geometry, material, ray->direction, !front});
}

float4 media_wall_transmittance(const struct geometry *geometry, const struct ray_hit *hit)
{
    const struct trace_material *material = hit_material(geometry, hit);
    const float4 *axes = geometry->instances[hit->instance].matrix;
    float scale = (length(axes[0]) + length(axes[1]) + length(axes[2])) / 3;
    return media_transmittance(&(struct media){{material}, .count = 1}, (float)material->given->thickness * scale);
}

static bool is_of_solid(void *geometry, const struct ray_hit *hit)
{
    return hit_material(geometry, hit)->solid;
}

/* From inside one, every direction leads to its back faces, or to another solid within it. */
const struct trace_material *media_find_around(const struct geometry *geometry, float4 point)
{
    const struct basis axes = basis_about((float4){0.36F, 0.48F, 0.8F});
    const float4 directions[] = {axes.x, -axes.x, axes.y, -axes.y, axes.z, -axes.z};
    const struct trace_material *around = NULL;
    for (size_t i = 0; i < COUNT_OF(directions); i++) {
        struct ray_hit hit;
        if (!geometry->has_glass ||
            !hierarchy_intersect(geometry->hierarchy, &(struct ray){point, directions[i], 0, INFINITY}, is_of_solid,
                                 (void *)geometry, &hit))
            return NULL;
        around = hit_is_front(geometry, &hit, directions[i]) ? around : hit_material(geometry, &hit);
    }
    return around;
}

void media_cross(struct media *media, const struct trace_material *material, bool front)
{
    int at = find_left(media, material, front);
    if (at >= 0 || media->count == MOST_MEDIA) {
        for (int i = at < 0 ? 1 : at + 1; i < media->count; i++) {
            media->items[i - 1] = media->items[i];
            media->inside_out[i - 1] = media->inside_out[i];
        }
        media->count--;
    }
    if (at < 0) {
        media->items[media->count] = material;
        media->inside_out[media->count++] = !front;
    }
}

/* As in dispersion.glsl. */
float media_ior(const struct media *media, float shift)
{
    const struct trace_material *current = media_current(media);
    if (!current || !current->glass)
        return 1;
    float ior = trace_material_ior(current);
    return greater(ior + (ior - 1) * 0.025F * (float)current->given->dispersion * shift, 1);
}

bool media_disperse(const struct media *media)
{
    return media->count && media_current(media)->glass && media_current(media)->given->dispersion > 0;
}

float4 media_transmittance(const struct media *media, float distance)
{
    const struct trace_material *current = media_current(media);
    if (!current || !(max3(current->absorption) > 0))
        return grey(1);
    float4 depth = current->absorption * -(distance < INFINITY ? distance : (float)current->given->thickness);
    return (float4){expf(depth[0]), expf(depth[1]), expf(depth[2])};
}

bool media_are_same(const struct media *a, const struct media *b)
{
    return a->count && b->count ? is_same_medium(media_current(a), media_current(b)) : a->count == b->count;
}

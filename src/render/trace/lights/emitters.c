#include "render/trace/lights/emitters.h"

#include <stdlib.h>

static float area_of(const struct trace_instance *instance, uint32_t triangle)
{
    float4 points[3];
    instance_corners(instance, triangle, points);
    return length(cross(points[1] - points[0], points[2] - points[0])) / 2;
}

/* Of the whole triangle. One that is taken for darker than it is gets fewer samples, and no wrong result. */
static float mean_radiance(const struct geometry *geometry, uint32_t instance, uint32_t triangle)
{
    static const float places[][2] = {{0.33F, 0.33F}, {0.17F, 0.17F}, {0.67F, 0.17F}, {0.17F, 0.67F}};
    const struct trace_material *material = geometry->instances[instance].mesh->material;
    if (!material->maps[MAP_EMISSIVE])
        return mean3(material->emissive);
    float sum = 0, width = sqrtf(area_of(&geometry->instances[instance], triangle));
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        struct surface_point point;
        hit_describe(geometry, &(struct ray_hit){instance, triangle, places[i][0], places[i][1]}, grey(0), width,
                     &point);
        sum += mean3(trace_material_emission(material, &point, 1));
    }
    return sum / 4;
}

static struct distribution distribute_triangles(const struct geometry *geometry, uint32_t instance, struct arena *arena)
{
    size_t count = geometry->instances[instance].mesh->triangles.triangle_count;
    float *weights = memory_resize(NULL, count, sizeof *weights);
    for (uint32_t i = 0; i < count; i++)
        weights[i] = area_of(&geometry->instances[instance], i) * mean_radiance(geometry, instance, i);
    struct distribution triangles = distribution_make(weights, count, arena);
    free(weights);
    return triangles;
}

/* About how many times it enlarges areas. */
static float area_scale(const struct trace_instance *instance)
{
    const float4 *m = instance->matrix;
    return length(cross(m[0], m[1])) + length(cross(m[1], m[2])) + length(cross(m[2], m[0])) + 1e-37F;
}

/* A mesh's triangles are weighed in its first instance. */
struct emitters emitters_make(const struct geometry *geometry, struct arena *arena)
{
    struct distribution *triangles = arena_zeroed(arena, geometry->mesh_count, sizeof *triangles);
    float *weights = memory_zeroed(geometry->instance_count + geometry->mesh_count, sizeof *weights);
    float *first_scales = weights + geometry->instance_count;
    for (uint32_t i = 0; i < geometry->instance_count; i++) {
        const struct trace_instance *instance = &geometry->instances[i];
        ptrdiff_t mesh = instance->mesh - geometry->meshes;
        if (!instance->mesh->material->emits)
            continue;
        if (!triangles[mesh].count) {
            triangles[mesh] = distribute_triangles(geometry, i, arena);
            first_scales[mesh] = area_scale(instance);
        }
        weights[i] = triangles[mesh].total * (area_scale(instance) / first_scales[mesh]);
    }
    struct emitters emitters = {geometry, distribution_make(weights, geometry->instance_count, arena), triangles};
    free(weights);
    return emitters;
}

static const struct distribution *triangles_of(const struct emitters *emitters, uint32_t instance)
{
    return &emitters->triangles[emitters->geometry->instances[instance].mesh - emitters->geometry->meshes];
}

float emitters_density(const struct emitters *emitters, const struct ray_hit *hit, float distance, float cosine)
{
    float chance = distribution_chance(&emitters->instances, hit->instance) *
                   distribution_chance(triangles_of(emitters, hit->instance), hit->triangle);
    return chance * distance * distance /
           (area_of(&emitters->geometry->instances[hit->instance], hit->triangle) * cosine + 1e-37F);
}

bool emitters_sample(const struct emitters *emitters, float4 point, float4 numbers, struct light_sample *out)
{
    if (!(emitters->instances.total > 0))
        return false;
    float first = numbers[0], second = numbers[1], root = sqrtf(numbers[2]);
    struct ray_hit hit = {distribution_choose(&emitters->instances, &first), .u = root * numbers[3],
                          .v = root * (1 - numbers[3])};
    hit.triangle = distribution_choose(triangles_of(emitters, hit.instance), &second);
    struct surface_point found;
    hit_describe(emitters->geometry, &hit, grey(0), 0, &found);
    float distance = length(found.position - point);
    out->direction = (found.position - point) / distance;
    float cosine = fabsf(dot(found.plane, out->direction));
    out->distance = distance * 0.9999F - 2 * found.clearance / cosine;
    out->density = emitters_density(emitters, &hit, distance, cosine);
    if (!(out->distance > 0 && out->density > 0))
        return false;
    const struct trace_material *material = hit_material(emitters->geometry, &hit);
    out->radiance = trace_material_emission(material, &found, cosine) / out->density;
    if (material->has_holes)
        out->radiance *= trace_material_colour(material, &found)[3];
    return max3(out->radiance) > 0;
}

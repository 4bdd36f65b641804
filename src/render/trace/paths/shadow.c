#include "render/trace/paths/shadow.h"

enum { MOST_SURFACES = 64 };

/* What goes straight through one face. It is what a path that is taken not to bend would be left with. */
static float4 through_glass(const struct world *world, const struct trace_material *material,
                            const struct surface_point *point, float4 direction, bool solid)
{
    struct bsdf_inputs inputs;
    struct bsdf bsdf;
    float4 colour = trace_material_colour(material, point), passed = {0};
    trace_material_inputs(material, point, -direction, colour, 0, &inputs);
    inputs.solid = solid;
    bsdf_make(&bsdf, &inputs, &world->albedos);
    for (int i = 0; i < bsdf.count; i++)
        passed += lobe_is_clear(&bsdf.lobes[i]) ? bsdf.lobes[i].albedo : grey(0);
    return mix(grey(1), passed, colour[3]);
}

/* Goes from face to face, since absorption needs their order. */
float4 shadow_through_glass(const struct world *world, const struct ray *ray, struct media media)
{
    struct hit_query query = {*ray};
    struct hits hits;
    float4 passed = grey(1);
    for (int i = 0; world->geometry.has_glass && hits_find(&world->geometry, &query, &hits); i++) {
        passed *= media_transmittance(&media, hits.items->distance - query.ray.near);
        for (const struct ray_hit *hit = hits.items; hit < hits.items + hits.count; hit++) {
            const struct trace_material *material = hit_material(&world->geometry, hit);
            if (!material->glass)
                continue;
            if (hit > hits.items)
                hit_describe(&world->geometry, hit, ray->direction, 0, &hits.first);
            bool solid = material->solid &&
                         media_is_boundary(&media, &world->geometry, material, hits.first.front, ray, hits.before);
            passed *= through_glass(world, material, &hits.first, ray->direction, solid);
            if (solid)
                media_cross(&media, material, hits.first.front);
            else if (material->solid)
                passed *= media_wall_transmittance(&world->geometry, hit);
        }
        if (i == MOST_SURFACES || max3(passed) < 1e-4F)
            return grey(0);
        query.ray.near = hits.beyond;
    }
    return passed * media_transmittance(&media, greater(ray->far - query.ray.near, 0));
}

/* One source is chosen, by how much it lights the ground there. With none at all, the sky is taken to be even. */
float shadow_on_ground(const struct world *world, const struct ray *ray, float4 numbers, bool exact)
{
    const struct ground *ground = &world->ground;
    float descent = -dot(ray->direction, ground->up), height = dot(ray->origin - ground->point, ground->up);
    if (!(descent > 1e-4F && (height > 0 || ray->near < 0)))
        return 0;
    struct ray towards = {ray->origin + ray->direction * (height / descent), .far = INFINITY};
    float total = world->environment.on_ground * PI, choice = numbers[2];
    bool by_lamp = false;
    for (size_t i = 0; i < world->lamps.count; i++) {
        struct light_sample light = lamp_shine(&world->lamps.items[i], towards.origin);
        float share = mean3(light.radiance) * dot(light.direction, ground->up);
        if (!(share > 0))
            continue;
        total += share;
        share /= total;
        bool chosen = choice < share;
        choice = chosen ? choice / share : (choice - share) / (1 - share);
        by_lamp |= chosen;
        if (chosen)
            towards = (struct ray){towards.origin, light.direction, 0, light.distance};
    }
    if (!(total > 0 || !world->lamps.count) || towards.far == 0)
        return 0;
    if (!by_lamp)
        towards.direction =
            total > 0 ? basis_to_world(&world->environment_axes,
                                       trace_environment_sample_overhead(&world->environment, numbers[0], numbers[1]))
                      : unit_or(ground->up + sampling_at_height(2 * numbers[1] - 1, numbers[0]), ground->up);
    bool glass = false;
    float openness = hits_openness(&world->geometry, &towards, NULL, &glass);
    if (glass && openness > 0)
        openness *= exact ? mean3(shadow_through_glass(world, &towards, (struct media){0})) : 0.7F;
    return 1 - openness;
}

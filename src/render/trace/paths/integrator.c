#include "render/trace/paths/integrator.h"

#include "render/trace/paths/scatter.h"

/* Past so many, a ray meets nothing more. */
enum { MOST_HOLES = 256 };

static float4 backdrop_light(const struct world *world, float4 direction)
{
    return trace_environment_look_up(&world->environment.backdrop, basis_to_local(&world->environment_axes, direction));
}

static void show_background(const struct sample *sample, const struct path *path)
{
    enum { SHADOW_RAYS = 2 };
    const struct world *world = sample->world;
    struct estimate *estimate = sample->estimate;
    float share = path->throughput[0];
    estimate->background[3] += share;
    if (world->shows_environment)
        estimate->background += backdrop_light(world, sample->camera.backdrop) * (share * world->exposure);
    struct ray ray = path->query.ray;
    ray.near =
        sample->camera.viewer[3] == 0 ? -INFINITY : 0; /* part of an orthographic camera may be below the ground */
    for (uint32_t i = 0; world->ground.strength > 0 && i < SHADOW_RAYS; i++) {
        float4 numbers = sampling_sobol(sampling_index(sample->number * SHADOW_RAYS + i), path->seed);
        estimate->layers[LAYER_SHADOW] += grey(share / SHADOW_RAYS * shadow_on_ground(world, &ray, numbers, true));
    }
}

/* With its weight against the light samples. */
static float4 environment_light(const struct world *world, const struct path *path)
{
    float4 direction = basis_to_local(&world->environment_axes, path->query.ray.direction);
    if (path->density == 0)
        return trace_environment_look_up(&world->environment.sharp, direction);
    float density;
    float4 light = trace_environment_radiance(&world->environment, direction, &density);
    if (path->query.spread < WIDE_SPREAD)
        light = trace_environment_look_up(&world->environment.sharp, direction);
    return light * sampling_weight(path->density, density);
}

static void escape(const struct sample *sample, const struct path *path)
{
    const struct world *world = sample->world;
    const struct ray *ray = &path->query.ray;
    float behind = path->history == HISTORY_THROUGH ? sample_backdrop_share(sample, ray->direction) : 0;
    float4 throughput = path->throughput * media_transmittance(&path->media, INFINITY);
    throughput *= sample_past_ground(sample, ray, path->seed, behind * max3(throughput) > 0.25F);
    float4 light = behind < 1 ? environment_light(world, path) * (1 - behind) : grey(0);
    if (behind > 0 && world->shows_environment) {
        float4 bend = ray->direction - sample->camera.query.ray.direction;
        light += backdrop_light(world, unit_or(sample->camera.backdrop + bend, ray->direction)) * behind;
    } else {
        sample->estimate->layers[LAYER_BACKDROP] += throughput * behind;
    }
    sample_add_light(sample, path->layer, throughput * light, path->indirect);
}

/* An unlit surface gives others the light that shows as its colour. */
static void add_emission(const struct intersection *at)
{
    const struct world *world = at->sample->world;
    const struct path *path = at->path;
    const float4 coverage = {0, 0, 0, 1};
    bool unlit = at->material->given->unlit;
    float4 light = unlit ? xyz(at->colour) / world->exposure : grey(0);
    if (at->material->emits) {
        float cosine = -dot(at->point->plane, path->query.ray.direction);
        light = trace_material_emission(at->material, at->point, cosine);
        if (path->density > 0 && max3(light) > 0)
            light *=
                sampling_weight(path->density, world->emitter_chance * emitters_density(&world->emitters, at->hit,
                                                                                        at->hit->distance, cosine));
    }
    if (path->history != HISTORY_NONE)
        sample_add_light(at->sample, path->layer, at->throughput * light, path->indirect);
    else if (unlit)
        at->sample->estimate->unlit += (xyz(at->colour) + coverage) * at->throughput[0];
    else
        at->sample->estimate->lit += (light * world->exposure + coverage) * at->throughput[0];
}

/* The share of the path that meets a surface with this alpha. Where either part would be faint, chance decides. */
static float stopped_share(const struct sample *sample, const struct path *path, float alpha)
{
    if (alpha >= 1 ||
        max3(path->throughput) * lesser(alpha, 1 - alpha) >= (path->wide ? FAINT_INDIRECT : FAINT_NARROW / 8))
        return alpha;
    return sample_numbers(sample, path->seed, SEED_ALPHA)[0] < alpha ? 1 : 0;
}

static void follow(const struct sample *sample, struct path *path);

/* Returns whether some of the path goes on through them. */
static bool meet_hits(const struct sample *sample, struct path *path, struct hits *hits)
{
    const struct geometry *geometry = &sample->world->geometry;
    const struct hit_query *query = &path->query;
    for (const struct ray_hit *hit = hits->items; hit < hits->items + hits->count; hit++) {
        if (hit > hits->items)
            hit_describe(geometry, hit, query->ray.direction, query->width + query->spread * hit->distance,
                         &hits->first);
        const struct trace_material *material = hit_material(geometry, hit);
        float4 colour = trace_material_colour(material, &hits->first);
        float share = stopped_share(sample, path, colour[3]);
        const struct intersection at = {sample,   path,         hits,   hit,
                                        material, &hits->first, colour, path->throughput * share};
        struct path branches[MOST_LOBES];
        if (share > 0)
            add_emission(&at);
        for (int i = share > 0 && !material->given->unlit ? scatter_path(&at, branches) : 0; i-- > 0;)
            follow(sample, &branches[i]);
        if (share >= 1)
            return false;
        path->throughput *= 1 - share;
        path->seed = sampling_hash(path->seed, SEED_HOLE);
    }
    return true;
}

static void follow(const struct sample *sample, struct path *path)
{
    struct hits hits;
    for (; path->holes < MOST_HOLES; path->holes++) {
        ++*sample->rays;
        if (!hits_find(&sample->world->geometry, &path->query, &hits))
            break;
        path->cutaway = hits.past_culled ? &sample->camera.viewer : path->cutaway;
        if (path->media.count)
            path->throughput *= media_transmittance(&path->media, hits.items->distance - path->query.ray.near);
        if (!meet_hits(sample, path, &hits))
            return;
        path->query.ray.near = hits.beyond;
    }
    (path->history == HISTORY_NONE ? show_background : escape)(sample, path);
}

void integrator_trace(const struct sample *sample, uint32_t seed)
{
    const struct trace_material *around = sample->world->around_camera;
    struct path path = {
        sample->camera.query, grey(1), {{around}, .count = around != NULL}, .seed = seed, .layer = LAYER_SHARP};
    if (around) { /* it is as if that glass covered the picture */
        path.query.culls = false;
        path.history = HISTORY_THROUGH;
        sample->estimate->lit[3] += 1;
    }
    follow(sample, &path);
}

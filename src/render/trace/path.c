#include "render/trace/path.h"

#include "render/trace/tune.h"
#include "render/trace/vertex.h"

enum { MOST_BOUNCES = 64, MOST_HOLES = 256 };

/* GGX's alphas. Up to the first, a lobe shows a sharp image. From the second it is wide, and so are all that follow. */
#define SHARP_ALPHA 0.004F
#define WIDE_ALPHA 0.1F

/* A branch that has less light left than this is followed only by chance. */
#define FAINT_NARROW TUNE(0, 0.03F)
#define FAINT_WIDE TUNE(1, 0.1F)
#define FAINT_INDIRECT TUNE(2, 0.3F)

enum { SEED_HOLE = 1, SEED_CHOICE, SEED_BRANCH };

static void follow(const struct sample *sample, struct path *path);

static void show_background(const struct sample *sample, const struct path *path)
{
    enum { SHADOW_RAYS = 4 };
    const struct world *world = sample->world;
    struct estimate *estimate = sample->estimate;
    float share = path->throughput[0];
    estimate->background[3] += share;
    if (world->shows_environment)
        estimate->background +=
            share * world->exposure *
            trace_environment_backdrop(&world->environment,
                                       basis_to_local(&world->environment_axes, sample->camera.backdrop));
    for (uint32_t i = 0; world->ground.strength > 0 && i < SHADOW_RAYS; i++) {
        float4 numbers = sampling_sobol(sampling_index(sample->number * SHADOW_RAYS + i), path->seed);
        estimate->layers[LAYER_SHADOW] +=
            grey(share / SHADOW_RAYS * shadow_on_ground(world, &path->query.ray, numbers));
    }
}

static void escape(const struct sample *sample, const struct path *path)
{
    const struct world *world = sample->world;
    const float4 direction = path->query.ray.direction;
    if (path->history == HISTORY_NONE) {
        show_background(sample, path);
        return;
    }
    float density, behind = path->history == HISTORY_THROUGH ? vertex_backdrop_share(sample, direction) : 0;
    float4 throughput = path->throughput * media_transmittance(&path->media, INFINITY) *
                        vertex_past_ground(sample, &path->query.ray, path->seed);
    float4 light =
        trace_environment_radiance(&world->environment, basis_to_local(&world->environment_axes, direction), &density);
    light *= (1 - behind) * (path->density > 0 ? sampling_weight(path->density, density) : 1);
    if (behind > 0 && world->shows_environment) {
        float4 seen = unit_or(direction - sample->camera.query.ray.direction + sample->camera.backdrop, direction);
        light +=
            behind * trace_environment_backdrop(&world->environment, basis_to_local(&world->environment_axes, seen));
    } else {
        sample->estimate->layers[LAYER_BACKDROP] += throughput * behind;
    }
    vertex_add_light(sample, path->layer, throughput * light, path->wide_bounces && path->bounces > path->wide_at);
}

/* A path at one of the surfaces that its ray has found. */
struct meeting {
    const struct sample *sample;
    struct path *path;
    const struct hits *hits;
    const struct ray_hit *hit;
    const struct trace_material *material;
    const struct surface_point *point;
    float4 colour;
};

static void add_emission(const struct meeting *meeting, float4 throughput)
{
    const struct sample *sample = meeting->sample;
    const struct world *world = sample->world;
    const struct path *path = meeting->path;
    const struct trace_material *material = meeting->material;
    float4 light = {0};
    if (material->emits) {
        float cosine = -dot(meeting->point->plane, path->query.ray.direction);
        light = trace_material_emission(material, meeting->point, cosine);
        if (path->density > 0 && max3(light) > 0)
            light *= sampling_weight(path->density,
                                     world->emitter_chance * emitters_density(&world->emitters, meeting->hit,
                                                                              meeting->hit->distance, cosine));
    }
    if (path->history == HISTORY_NONE && material->given->unlit)
        sample->estimate->unlit += (xyz(meeting->colour) + (float4){0, 0, 0, 1}) * throughput[0];
    else if (path->history == HISTORY_NONE)
        sample->estimate->lit += (light * world->exposure + (float4){0, 0, 0, 1}) * throughput[0];
    else if (material->emits || material->given->unlit)
        vertex_add_light(sample, path->layer,
                         throughput * (material->emits ? light : xyz(meeting->colour) / world->exposure),
                         path->wide_bounces && path->bounces > path->wide_at);
}

/* From -1 for red light to 1 for blue, at the middles of their bands. */
static float spectrum_shift(const struct sample *sample)
{
    return 3 * sample->spectrum - 1.5F;
}

/* The bands overlap, and each has a mean of 1. */
static float4 spectrum_colour(const struct sample *sample)
{
    float shift = spectrum_shift(sample), red = clamp(-shift, 0, 1), blue = clamp(shift, 0, 1);
    return (float4){red, 1 - red - blue, blue} * 3;
}

static struct branch branch_of(const struct meeting *meeting, const struct lobe *lobe, float4 throughput,
                               bool disperses)
{
    const struct path *path = meeting->path;
    float alpha = greater(lobe->alpha[0], lobe->alpha[1]);
    bool of_glass =
        meeting->material->glass && !lobe->diffuse && (lobe->transmits || lobe->eta != 0 || alpha < WIDE_ALPHA);
    struct branch branch = {lobe, throughput, .history = HISTORY_OTHER, path->layer, path->settled};
    branch.wide = path->wide_bounces || (alpha >= WIDE_ALPHA && !of_glass);
    branch.straight = path->wide_bounces && lobe_is_clear(lobe);
    branch.samples_lights = alpha > SHARP_ALPHA && !branch.straight;
    if (of_glass && path->history != HISTORY_OTHER)
        branch.history = lobe->transmits || path->history == HISTORY_THROUGH ? HISTORY_THROUGH : HISTORY_REFLECTED;
    if (!path->settled && alpha > SHARP_ALPHA)
        branch.layer = lobe->diffuse ? LAYER_DIFFUSE : LAYER_GLOSSY;
    branch.settled |= alpha > SHARP_ALPHA || (disperses && lobe->transmits);
    float faint = path->wide_bounces ? FAINT_INDIRECT : branch.wide ? FAINT_WIDE : FAINT_NARROW;
    branch.chance = path->bounces < MOST_BOUNCES ? lesser(max3(throughput * lobe->albedo) / faint, 1) : 0;
    return branch;
}

static void take_branch(const struct meeting *meeting, const struct vertex *vertex, const struct branch *branch,
                        float u, float v, bool disperses)
{
    const struct lobe *lobe = branch->lobe;
    struct path next = *meeting->path;
    next.seed = sampling_hash(next.seed, SEED_BRANCH + 2U * lobe->diffuse + lobe->transmits);
    next.media = lobe->transmits ? vertex->beyond : next.media;
    next.bounces++;
    if (branch->straight) {
        next.wide_at++;
        next.throughput = branch->throughput * lobe->albedo / branch->chance;
        next.query.ray.near = meeting->hits->beyond;
        follow(meeting->sample, &next);
        return;
    }
    float4 local = lobe->kind->sample(lobe, u, v), horizon = vertex_horizon(vertex, lobe);
    struct scatter scatter = lobe->kind->evaluate(lobe, local);
    if (!(scatter.density > 0 && max3(scatter.weight) > 0))
        return;
    float4 direction = basis_to_world(&lobe->basis, local);
    direction = unit_or(direction - horizon * (2 * lesser(dot(horizon, direction), 0)), horizon);
    next.query = (struct hit_query){vertex_ray(vertex, direction, lobe->transmits, INFINITY),
                                    next.query.width + next.query.spread * meeting->hit->distance,
                                    next.query.spread + lesser(lobe->alpha[1], 0.02F)};
    next.throughput = branch->throughput * scatter.weight / branch->chance;
    next.density = branch->samples_lights ? scatter.density * branch->chance : 0;
    next.history = branch->history;
    next.layer = branch->layer;
    next.settled = branch->settled;
    next.wide_at = next.wide_bounces ? next.wide_at : next.bounces;
    next.wide_bounces += branch->wide;
    next.dispersed |= disperses && lobe->transmits;
    follow(meeting->sample, &next);
}

/* Gives what lies beyond all the solids that meet there, and returns the one whose surface counts; or NULL. */
static const struct trace_material *cross_solids(const struct meeting *meeting, struct media *beyond)
{
    const struct geometry *geometry = &meeting->sample->world->geometry;
    const struct hits *hits = meeting->hits;
    const struct ray_hit *end = meeting->material->glass ? hits->items + hits->count : meeting->hit + 1;
    const struct trace_material *before = media_current(beyond);
    for (const struct ray_hit *hit = meeting->hit; hit < end; hit++)
        if (hit_material(geometry, hit)->solid)
            media_cross(beyond, hit_material(geometry, hit),
                        hit == meeting->hit ? meeting->point->front
                                            : hit_is_front(geometry, hit, meeting->path->query.ray.direction));
    return media_current(beyond) != before ? meeting->material : NULL;
}

static void scatter(const struct meeting *meeting, float4 throughput)
{
    const struct sample *sample = meeting->sample;
    const struct path *path = meeting->path;
    const struct trace_material *material = meeting->material;
    struct surface_point point = *meeting->point;
    struct vertex vertex;
    vertex.sample = sample;
    vertex.path = path;
    vertex.point = &point;
    vertex.beyond = path->media;
    bool refracts = false, disperses = false;
    float eta = 0;
    if (material->solid) {
        bool counts = cross_solids(meeting, &vertex.beyond);
        refracts = material->glass && !path->wide_bounces;
        if (refracts && !counts) {
            struct path next = *path;
            next.media = vertex.beyond;
            next.throughput = throughput;
            next.holes++;
            next.query.ray.near = meeting->hits->beyond;
            follow(sample, &next);
            return;
        }
    }
    if (refracts) {
        bool varies = media_disperse(&path->media) || media_disperse(&vertex.beyond);
        float shift = varies ? spectrum_shift(sample) : 0;
        disperses = varies && !path->dispersed;
        eta = media_ior(&vertex.beyond, shift) / media_ior(&path->media, shift);
    }
    /* Inside a solid, a ray must not start on the other side of a thin wall. */
    bool inside = material->solid && path->media.count;
    vertex.horizon = inside ? point.plane : point.normal;
    point.bulge = inside ? grey(0) : point.bulge;

    struct bsdf_inputs inputs;
    struct bsdf bsdf;
    bool unbent = fabsf(eta - 1) < 0.005F;
    trace_material_inputs(material, &point, -path->query.ray.direction, meeting->colour, eta, &inputs);
    if (unbent) {
        inputs.eta = 0;
        inputs.ior = 1;
    }
    inputs.least_alpha = path->wide_bounces && !material->glass ? WIDE_ALPHA : LEAST_ALPHA;
    bsdf_make(&bsdf, &inputs, &sample->world->albedos);
    vertex.branch_count = bsdf.count;
    for (int i = 0; i < bsdf.count; i++) {
        const struct lobe *lobe = &bsdf.lobes[i];
        struct branch *branch = &vertex.branches[i];
        *branch = branch_of(
            meeting, lobe, disperses && lobe->transmits ? throughput * spectrum_colour(sample) : throughput, disperses);
        if (path->settled || branch->layer == LAYER_SHARP)
            continue;
        sample->estimate->albedos[branch->layer] += throughput * lobe->albedo;
    }
    if (path->history == HISTORY_NONE || !path->settled)
        sample->estimate->normal += inputs.normal * mean3(throughput);

    float4 numbers = sampling_sobol(sample->index, path->seed);
    vertex_gather(&vertex, numbers[0], numbers[1]);
    float next = -1;
    for (int i = 0; i < vertex.branch_count; i++) {
        const struct branch *branch = &vertex.branches[i];
        float u = numbers[2];
        if (branch->chance < 1) {
            next = next < 0 ? u : next;
            u = next / branch->chance;
            if (!sampling_takes(&next, branch->chance))
                continue;
        }
        take_branch(meeting, &vertex, branch, numbers[3], lesser(u, 0x1.fffffep-1F), disperses);
    }
}

/* Returns whether some of the path goes on through it. */
static bool meet(struct meeting *meeting)
{
    struct path *path = meeting->path;
    meeting->colour = trace_material_colour(meeting->material, meeting->point);
    float alpha = meeting->colour[3];
    bool stops = true, passes = alpha < 1;
    float4 stopped = path->throughput * alpha;
    if (passes &&
        max3(path->throughput) * lesser(alpha, 1 - alpha) < (path->wide_bounces ? FAINT_INDIRECT : FAINT_NARROW / 8)) {
        stops = sampling_sobol(meeting->sample->index, sampling_hash(path->seed, SEED_CHOICE))[0] < alpha;
        passes = !stops;
        stopped = path->throughput;
        alpha = 0;
    }
    if (stops)
        add_emission(meeting, stopped);
    if (stops && !meeting->material->given->unlit)
        scatter(meeting, stopped);
    path->throughput *= 1 - alpha;
    path->seed = sampling_hash(path->seed, SEED_HOLE);
    return passes;
}

static void follow(const struct sample *sample, struct path *path)
{
    const struct geometry *geometry = &sample->world->geometry;
    struct hits hits;
    for (; path->holes < MOST_HOLES; path->holes++) {
        if (!hits_find(geometry, &path->query, &hits)) {
            escape(sample, path);
            return;
        }
        if (path->media.count)
            path->throughput *= media_transmittance(&path->media, hits.items->distance - path->query.ray.near);
        for (const struct ray_hit *hit = hits.items; hit < hits.items + hits.count; hit++) {
            if (hit > hits.items)
                hit_describe(geometry, hit, path->query.ray.direction,
                             path->query.width + path->query.spread * hit->distance, &hits.first);
            if (!meet(&(struct meeting){sample, path, &hits, hit, hit_material(geometry, hit), &hits.first}))
                return;
        }
        path->query.ray.near = hits.beyond;
    }
}

void path_trace(const struct sample *sample, uint32_t seed)
{
    follow(sample, &(struct path){sample->camera.query, grey(1), .seed = seed, .layer = LAYER_SHARP});
}

#include "render/trace/paths/scatter.h"

#include "render/trace/paths/gather.h"

enum { MOST_BOUNCES = 64 };

/* GGX's alphas. Up to the first, a lobe shows a sharp image. From the second it is wide. */
#define SHARP_ALPHA 0.004F
#define WIDE_ALPHA 0.1F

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

/* Goes through all the solids that meet there. Returns whether that leads to another medium. */
static bool cross_solids(const struct intersection *at, struct media *media)
{
    const struct geometry *geometry = &at->sample->world->geometry;
    media_cross(media, at->material, at->point->front);
    for (const struct ray_hit *hit = at->hit + 1; at->material->glass && hit < at->hits->items + at->hits->count; hit++)
        if (hit_material(geometry, hit)->solid)
            media_cross(media, hit_material(geometry, hit), hit_is_front(geometry, hit, at->path->query.ray.direction));
    return !media_are_same(media, &at->path->media);
}

/* `eta` is 0 unless it refracts. */
static void make_bsdf(const struct intersection *at, bool solid, float eta, struct bsdf *bsdf)
{
    const struct path *path = at->path;
    struct bsdf_inputs inputs;
    trace_material_inputs(at->material, at->point, -path->query.ray.direction, at->colour, eta, &inputs);
    if (fabsf(eta - 1) < 0.005F) { /* there is no telling which microfacet would have bent it so little */
        inputs.eta = 0;
        inputs.ior = 1;
    }
    inputs.solid = solid;
    inputs.least_alpha = path->wide && !at->material->glass ? WIDE_ALPHA : LEAST_ALPHA;
    bsdf_make(bsdf, &inputs, &at->sample->world->albedos);
    if (path->has_layer)
        return;
    at->sample->estimate->surface += (inputs.normal + (float4){0, 0, 0, inputs.roughness}) * mean3(at->throughput);
    at->sample->estimate->surface_weight += mean3(at->throughput);
}

INLINED struct branch make_branch(const struct vertex *vertex, const struct lobe *lobe, bool disperses)
{
    const struct intersection *at = vertex->at;
    const struct path *path = at->path;
    float alpha = greater(lobe->alpha[0], lobe->alpha[1]);
    bool of_glass = at->material->glass && !lobe->diffuse && (lobe->transmits || lobe->eta != 0 || alpha < WIDE_ALPHA);
    struct branch branch = {lobe, at->throughput, .history = HISTORY_OTHER, path->layer};
    if (of_glass && path->history != HISTORY_OTHER)
        branch.history = lobe->transmits || path->history == HISTORY_THROUGH ? HISTORY_THROUGH : HISTORY_REFLECTED;
    if (!path->has_layer && alpha > SHARP_ALPHA) {
        branch.layer = lobe->diffuse ? LAYER_DIFFUSE : LAYER_GLOSSY;
        at->sample->estimate->albedos[branch.layer] += at->throughput * lobe->albedo;
    }
    branch.dispersed = path->dispersed || (disperses && lobe->transmits);
    if (branch.dispersed && !path->dispersed)
        branch.throughput *= spectrum_colour(at->sample);
    branch.has_layer = path->has_layer || alpha > SHARP_ALPHA || branch.dispersed;
    branch.wide = path->wide || (alpha >= WIDE_ALPHA && !of_glass);
    branch.straight = path->wide && lobe_is_clear(lobe);
    /* What leads into glass finds its lights where it comes out, unless they are inside. */
    bool enclosed = lobe->eta != 0 && (lobe->transmits ? vertex->beyond.count : path->media.count);
    branch.samples_lights =
        alpha > SHARP_ALPHA && !branch.straight && (!enclosed || at->sample->world->emitter_chance > 0);
    branch.takes_lamps = !branch.straight && !(lobe_is_clear(lobe) && path->has_lamps);
    branch.has_lamps = lobe_is_clear(lobe) ? path->has_lamps : !enclosed;
    float narrow = FAINT_NARROW * (1 + (float)path->bounces * (alpha < WIDE_ALPHA ? 0.5F : 8));
    float faint = path->wide ? FAINT_INDIRECT : branch.wide ? FAINT_WIDE : lesser(narrow, FAINT_INDIRECT);
    branch.chance = path->bounces < MOST_BOUNCES ? lesser(max3(branch.throughput * lobe->albedo) / faint, 1) : 0;
    return branch;
}

/* Takes two numbers below 1. Fails if the microfacets lose the light. */
static bool take_branch(const struct vertex *vertex, const struct branch *branch, float u, float v, struct path *out)
{
    const struct intersection *at = vertex->at;
    const struct lobe *lobe = branch->lobe;
    *out = *at->path;
    out->seed = sampling_hash(out->seed, SEED_BRANCH + 2U * lobe->diffuse + lobe->transmits);
    out->media = lobe->transmits ? vertex->beyond : out->media;
    out->bounces++;
    if (branch->straight) {
        out->throughput = branch->throughput * lobe->albedo / branch->chance;
        out->query.ray.near = at->hits->beyond;
        return true;
    }
    float4 local = lobe->kind->sample(lobe, u, v), horizon = vertex_horizon(vertex, lobe->transmits);
    struct scatter scatter = lobe->kind->evaluate(lobe, local);
    float4 direction = basis_to_world(&lobe->basis, local);
    direction = unit_or(direction - horizon * (2 * lesser(dot(horizon, direction), 0)), horizon);
    out->query = (struct hit_query){vertex_ray(vertex, direction, lobe->transmits, INFINITY),
                                    out->query.width + out->query.spread * at->hit->distance,
                                    out->query.spread + lesser(lobe->alpha[1], WIDE_SPREAD), .blurred = branch->wide,
                                    branch->wide ? out->cutaway : NULL};
    out->throughput = branch->throughput * scatter.weight / branch->chance;
    out->density = branch->samples_lights ? scatter.density * branch->chance : 0;
    out->history = branch->history;
    out->layer = branch->layer;
    out->has_layer = branch->has_layer;
    out->indirect = out->wide;
    out->wide = branch->wide;
    out->dispersed = branch->dispersed;
    out->has_lamps = branch->has_lamps;
    return scatter.density > 0 && max3(scatter.weight) > 0;
}

/* One number chooses among the faint branches, and what is left of it serves the chosen one. */
static int take_branches(const struct vertex *vertex, float u, float v, struct path out[MOST_LOBES])
{
    int count = 0;
    float next = v;
    for (const struct branch *branch = vertex->branches; branch < vertex->branches + vertex->branch_count; branch++) {
        float left = next / branch->chance;
        if (sampling_takes(&next, branch->chance))
            count += take_branch(vertex, branch, u, lesser(left, BELOW_ONE), &out[count]);
    }
    return count;
}

int scatter_path(const struct intersection *at, struct path out[MOST_LOBES])
{
    const struct path *path = at->path;
    const struct trace_material *material = at->material;
    const struct geometry *geometry = &at->sample->world->geometry;
    bool solid = material->solid && media_is_boundary(&path->media, geometry, material, at->point->front,
                                                      &path->query.ray, at->hits->before);
    bool refracts = solid && material->glass && !path->wide;
    bool inside = solid && path->media.count; /* so no ray may start beyond the wall */
    struct vertex vertex;                     /* most of its branches are never used, so it is not zeroed */
    vertex.at = at;
    vertex.horizon = inside ? at->point->plane : at->point->normal;
    vertex.bulge = inside ? grey(0) : at->point->bulge;
    vertex.beyond = path->media;
    if (solid && !cross_solids(at, &vertex.beyond) && refracts) { /* this face lies within another solid */
        *out = *path;
        out->media = vertex.beyond;
        out->throughput = at->throughput;
        out->holes++;
        out->query.ray.near = at->hits->beyond;
        return 1;
    }
    bool disperses = refracts && (media_disperse(&path->media) || media_disperse(&vertex.beyond));
    float shift = spectrum_shift(at->sample);
    struct bsdf bsdf;
    make_bsdf(at, solid, refracts ? media_ior(&vertex.beyond, shift) / media_ior(&path->media, shift) : 0, &bsdf);
    vertex.branch_count = bsdf.count;
    for (int i = 0; i < bsdf.count; i++) {
        vertex.branches[i] = make_branch(&vertex, &bsdf.lobes[i], disperses);
        if (material->solid && !solid && bsdf.lobes[i].transmits)
            vertex.branches[i].throughput *= media_wall_transmittance(geometry, at->hit);
    }
    float4 numbers = sampling_sobol(at->sample->index, path->seed);
    gather_light(&vertex, numbers[0], numbers[1]);
    return take_branches(&vertex, numbers[3], numbers[2], out);
}

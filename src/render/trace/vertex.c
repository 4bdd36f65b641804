#include "render/trace/vertex.h"

/* A lamp would be lost in a perfect mirror. It is the same in brdf.glsl. */
#define LEAST_ALPHA_FOR_LAMPS 0.0036F

enum { SEED_GROUND = 101, SEED_LAMPS, SEED_EMITTERS };

struct ray vertex_ray(const struct vertex *vertex, float4 direction, bool transmits, float far)
{
    const struct surface_point *point = vertex->point;
    float4 origin = point->position + point->plane * (transmits ? -point->clearance : point->clearance);
    if (!transmits)
        origin += point->bulge * clamp(1 - 10 * dot(point->plane, direction), 0, 1);
    return (struct ray){origin, direction, 0, greater(far - greater(dot(origin - point->position, direction), 0), 0)};
}

void vertex_add_light(const struct sample *sample, enum layer layer, float4 light, bool indirect)
{
    const struct world *world = sample->world;
    light *= world->exposure;
    float most = indirect ? world->most_indirect : world->most_scattered, brightest = max3(light);
    if (light[0] + light[1] + light[2] < INFINITY)
        sample->estimate->layers[layer] += brightest > most ? light * (most / brightest) : light;
}

/* The background is taken for a sheet behind the subject. */
float vertex_backdrop_share(const struct sample *sample, float4 direction)
{
    return smoothstep(0.45F, 0.9F, dot(direction, sample->camera.query.ray.direction));
}

float vertex_past_ground(const struct sample *sample, const struct ray *ray, uint32_t seed)
{
    const struct ground *ground = &sample->world->ground;
    if (ground->strength == 0 || dot(ray->direction, ground->up) >= 0)
        return 1;
    float lost = shadow_on_ground(sample->world, ray, sampling_sobol(sample->index, sampling_hash(seed, SEED_GROUND)));
    return 1 - shadow_opacity(ground, lost);
}

enum light_source { SOURCE_ENVIRONMENT, SOURCE_EMITTER, SOURCE_LAMP };

/* The BSDF times the cosine, with its weight against the branch's own sample. */
static float4 weigh_direction(const struct branch *branch, const struct lobe *lobe, float4 direction, float density)
{
    float4 local = basis_to_local(&lobe->basis, direction);
    if (!(local[2] > 0))
        return grey(0);
    struct scatter scatter = lobe->kind->evaluate(lobe, local);
    return scatter.weight * (scatter.density * sampling_weight(density, scatter.density * branch->chance));
}

static float4 weigh_light(const struct vertex *vertex, const struct branch *branch, const struct light_sample *light,
                          enum light_source source)
{
    const struct lobe *lobe = branch->lobe;
    float4 horizon = vertex_horizon(vertex, lobe);
    float height = dot(horizon, light->direction);
    if (height <= 0 || branch->straight)
        return grey(0);
    if (source == SOURCE_LAMP) {
        struct lobe wider = *lobe;
        for (int i = 0; i < 2; i++)
            wider.alpha[i] = greater(wider.alpha[i], LEAST_ALPHA_FOR_LAMPS);
        return branch->throughput * weigh_direction(branch, &wider, light->direction, INFINITY);
    }
    if (!branch->samples_lights)
        return grey(0);
    float4 weight = weigh_direction(branch, lobe, light->direction, light->density) +
                    weigh_direction(branch, lobe, light->direction - horizon * (2 * height), light->density);
    if (source == SOURCE_ENVIRONMENT && branch->history == HISTORY_THROUGH)
        weight *= 1 - vertex_backdrop_share(vertex->sample, light->direction);
    return branch->throughput * weight;
}

/* A narrow lobe sees what glass really shows, so glass blocks its light samples. But it can never meet a lamp. */
static void add_sample(const struct vertex *vertex, const struct light_sample *light, enum light_source source)
{
    const struct world *world = vertex->sample->world;
    float4 weights[MOST_LOBES];
    bool wanted[2] = {false, false};
    for (int i = 0; i < vertex->branch_count; i++) {
        weights[i] = weigh_light(vertex, &vertex->branches[i], light, source);
        wanted[vertex->branches[i].lobe->transmits] |= max3(weights[i]) > 0;
    }
    for (int transmits = 0; transmits < 2; transmits++) {
        if (!wanted[transmits])
            continue;
        bool glass = false;
        struct ray ray = vertex_ray(vertex, light->direction, transmits, light->distance);
        float4 arriving = light->radiance;
        if (light->distance > 0)
            arriving *= shadow_transmittance(world, &ray, transmits ? &vertex->beyond : &vertex->path->media, &glass);
        if (!(max3(arriving) > 0))
            continue;
        if (source == SOURCE_ENVIRONMENT)
            arriving *= vertex_past_ground(vertex->sample, &ray, vertex->path->seed);
        for (int i = 0; i < vertex->branch_count; i++) {
            const struct branch *branch = &vertex->branches[i];
            if (branch->lobe->transmits == transmits &&
                (!glass || branch->wide || (source == SOURCE_LAMP && !transmits)))
                vertex_add_light(vertex->sample, branch->layer, weights[i] * arriving, vertex->path->wide_bounces > 0);
        }
    }
}

/* Of many, a few are chosen by what they would give. */
static void gather_lamps(const struct vertex *vertex)
{
    const struct lamps *lamps = &vertex->sample->world->lamps;
    const float wanted = vertex->path->wide_bounces ? 1 : 3;
    struct light_sample lights[SETUP_MAX_LIGHTS];
    float shares[SETUP_MAX_LIGHTS], total = 0, next = 0;
    bool all = (float)lamps->count <= wanted;
    for (size_t i = 0; i < lamps->count; i++) {
        lights[i] = lamp_shine(&lamps->items[i], vertex->point->position);
        shares[i] = all ? 1 : 0;
        for (int b = 0; !all && b < vertex->branch_count; b++)
            shares[i] += mean3(weigh_light(vertex, &vertex->branches[b], &lights[i], SOURCE_LAMP) * lights[i].radiance);
        total += shares[i];
    }
    if (!all)
        next = sampling_sobol(vertex->sample->index, sampling_hash(vertex->path->seed, SEED_LAMPS))[0];
    for (size_t i = 0; total > 0 && i < lamps->count; i++) {
        float chance = lesser(wanted * shares[i] / total, 1);
        if (!sampling_takes(&next, chance))
            continue;
        lights[i].radiance /= chance;
        add_sample(vertex, &lights[i], SOURCE_LAMP);
    }
}

static void gather_emitters(const struct vertex *vertex)
{
    const struct world *world = vertex->sample->world;
    float4 numbers = sampling_sobol(vertex->sample->index, sampling_hash(vertex->path->seed, SEED_EMITTERS));
    struct light_sample light;
    if (numbers[0] >= world->emitter_chance)
        return;
    numbers[0] = lesser(numbers[0] / world->emitter_chance, 0x1.fffffep-1F);
    if (!emitters_sample(&world->emitters, vertex->point->position, numbers, &light))
        return;
    light.density *= world->emitter_chance;
    light.radiance /= world->emitter_chance;
    add_sample(vertex, &light, SOURCE_EMITTER);
}

void vertex_gather(const struct vertex *vertex, float u, float v)
{
    const struct world *world = vertex->sample->world;
    bool samples_lights = false;
    struct light_sample light;
    for (int i = 0; i < vertex->branch_count; i++)
        samples_lights |= vertex->branches[i].samples_lights;
    if (world->lamps.count)
        gather_lamps(vertex);
    if (samples_lights && world->emitter_chance > 0)
        gather_emitters(vertex);
    if (samples_lights && trace_environment_sample(&world->environment, u, v, &light)) {
        light.direction = basis_to_world(&world->environment_axes, light.direction);
        add_sample(vertex, &light, SOURCE_ENVIRONMENT);
    }
}

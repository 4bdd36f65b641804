#include "render/trace/paths/gather.h"

/* A lamp would be lost in a perfect mirror. It is the same in brdf.glsl. */
#define LEAST_ALPHA_FOR_LAMPS 0.0036F

enum light_source { SOURCE_ENVIRONMENT, SOURCE_EMITTER, SOURCE_LAMP };

/* The BSDF times the cosine, with its weight against the branch's own sample. */
INLINED float4 weigh_direction(const struct branch *branch, const struct lobe *lobe, float4 direction, float density)
{
    if (!(dot(lobe->basis.z, direction) > 0))
        return grey(0);
    struct scatter scatter = lobe->kind->evaluate(lobe, basis_to_local(&lobe->basis, direction));
    return scatter.weight * (scatter.density * sampling_weight(density, scatter.density * branch->chance));
}

static float4 weigh_light(const struct vertex *vertex, const struct branch *branch, const struct light_sample *light,
                          enum light_source source)
{
    const struct lobe *lobe = branch->lobe;
    float4 horizon = vertex_horizon(vertex, lobe->transmits);
    float height = dot(horizon, light->direction);
    if (height <= 0 || !(source == SOURCE_LAMP ? branch->takes_lamps : branch->samples_lights))
        return grey(0);
    if (source == SOURCE_LAMP) {
        struct lobe wider = *lobe;
        for (int i = 0; i < 2; i++)
            wider.alpha[i] = greater(wider.alpha[i], LEAST_ALPHA_FOR_LAMPS);
        return branch->throughput * weigh_direction(branch, &wider, light->direction, INFINITY);
    }
    float4 weight = weigh_direction(branch, lobe, light->direction, light->density) +
                    weigh_direction(branch, lobe, light->direction - horizon * (2 * height), light->density);
    if (source == SOURCE_ENVIRONMENT && branch->history == HISTORY_THROUGH)
        weight *= 1 - sample_backdrop_share(vertex->at->sample, light->direction);
    return branch->throughput * weight;
}

/* A narrow lobe sees what glass really shows, so glass blocks its light samples. But it can never meet a lamp. */
static bool sees_through_glass(const struct branch *branch, enum light_source source)
{
    return branch->wide || (source == SOURCE_LAMP && branch->has_lamps);
}

/* For the branches on one side of the surface. */
static void add_side(const struct vertex *vertex, const struct light_sample *light, enum light_source source,
                     bool transmits)
{
    const struct sample *sample = vertex->at->sample;
    const struct path *path = vertex->at->path;
    float4 weights[MOST_LOBES], arriving = light->radiance;
    bool wanted = false, past_glass = false, glass = false;
    for (int i = 0; i < vertex->branch_count; i++) {
        const struct branch *branch = &vertex->branches[i];
        weights[i] = branch->lobe->transmits == transmits ? weigh_light(vertex, branch, light, source) : grey(0);
        wanted |= max3(weights[i]) > 0;
        past_glass |= max3(weights[i]) > 0 && sees_through_glass(branch, source);
    }
    if (!wanted)
        return;
    struct ray ray = vertex_ray(vertex, light->direction, transmits, light->distance);
    if (light->distance > 0) {
        float openness = hits_openness(&sample->world->geometry, &ray, path->cutaway, past_glass ? &glass : NULL);
        if (openness == 0)
            return;
        const struct media *media = transmits ? &vertex->beyond : &path->media;
        arriving *= openness *
                    (glass ? shadow_through_glass(sample->world, &ray, *media) : media_transmittance(media, ray.far));
    }
    if (source == SOURCE_ENVIRONMENT)
        arriving *= sample_past_ground(sample, &ray, path->seed, false);
    for (int i = 0; i < vertex->branch_count; i++)
        if (!glass || sees_through_glass(&vertex->branches[i], source))
            sample_add_light(sample, vertex->branches[i].layer, weights[i] * arriving, path->wide);
}

static void add_sample(const struct vertex *vertex, const struct light_sample *light, enum light_source source)
{
    for (int transmits = 0; transmits < 2; transmits++)
        if (dot(vertex_horizon(vertex, transmits), light->direction) > 0)
            add_side(vertex, light, source, transmits);
}

/* Of many, a few are chosen by what they would give. */
static void gather_lamps(const struct vertex *vertex)
{
    const struct intersection *at = vertex->at;
    const struct lamps *lamps = &at->sample->world->lamps;
    const float wanted = at->path->wide ? 1 : 3;
    struct light_sample lights[SETUP_MAX_LIGHTS];
    float shares[SETUP_MAX_LIGHTS], total = 0;
    bool all = (float)lamps->count <= wanted;
    for (size_t i = 0; i < lamps->count; i++) {
        lights[i] = lamp_shine(&lamps->items[i], at->point->position);
        shares[i] = all ? 1 : 0;
        for (int b = 0; !all && b < vertex->branch_count; b++)
            shares[i] += mean3(weigh_light(vertex, &vertex->branches[b], &lights[i], SOURCE_LAMP) * lights[i].radiance);
        total += shares[i];
    }
    float next = all ? 0 : sample_numbers(at->sample, at->path->seed, SEED_LAMPS)[0];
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
    const struct intersection *at = vertex->at;
    const struct world *world = at->sample->world;
    float4 numbers = sample_numbers(at->sample, at->path->seed, SEED_EMITTERS);
    struct light_sample light;
    if (numbers[0] >= world->emitter_chance)
        return;
    numbers[0] = lesser(numbers[0] / world->emitter_chance, BELOW_ONE);
    if (!emitters_sample(&world->emitters, at->point->position, numbers, &light))
        return;
    light.density *= world->emitter_chance;
    light.radiance /= world->emitter_chance;
    add_sample(vertex, &light, SOURCE_EMITTER);
}

void gather_light(const struct vertex *vertex, float u, float v)
{
    const struct world *world = vertex->at->sample->world;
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

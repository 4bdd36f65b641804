/* One sample of a pixel: what all the branches of its path share. */
#pragma once

#include "render/trace/camera.h"
#include "render/trace/film/estimate.h"
#include "render/trace/paths/shadow.h"

struct sample {
    const struct world *world;
    struct camera_ray camera;
    uint32_t number, index; /* within its pixel, and the same as sampling_index gives it */
    float spectrum;         /* a number below 1, which chooses its wavelength if it is dispersed */
    struct estimate *estimate;
    uint32_t *rays; /* counts those of the path itself */
};

/* What a seed is hashed with, for numbers that serve one purpose. */
enum { SEED_HOLE = 1, SEED_ALPHA, SEED_GROUND, SEED_LAMPS, SEED_EMITTERS, SEED_BRANCH };

/* Four numbers below 1. */
INLINED float4 sample_numbers(const struct sample *sample, uint32_t seed, uint32_t purpose)
{
    return sampling_sobol(sample->index, sampling_hash(seed, purpose));
}

/* Exposes light, and adds it to a layer within the world's limits. */
INLINED void sample_add_light(const struct sample *sample, enum layer layer, float4 light, bool indirect)
{
    const struct world *world = sample->world;
    light *= world->exposure;
    float most = indirect ? world->most_indirect : world->most_scattered, brightest = max3(light);
    if (light[0] + light[1] + light[2] < INFINITY)
        sample->estimate->layers[layer] += brightest > most ? light * (most / brightest) : light;
}

/* How far a ray that has gone through glass shows the background, in place of the environment. The background is taken
 * for a sheet behind the subject. */
INLINED float sample_backdrop_share(const struct sample *sample, float4 direction)
{
    return smoothstep(0.45F, 0.9F, dot(direction, sample->camera.query.ray.direction));
}

/* The share of the environment's light that the ground's shadow lets along a ray. `exact` is as for shadow_on_ground.
 */
INLINED float sample_past_ground(const struct sample *sample, const struct ray *ray, uint32_t seed, bool exact)
{
    const struct ground *ground = &sample->world->ground;
    if (ground->strength == 0 || dot(ray->direction, ground->up) >= 0)
        return 1;
    float lost = shadow_on_ground(sample->world, ray, sample_numbers(sample, seed, SEED_GROUND), exact);
    return greater(1 - SHADOW_DEPTH * ground->strength * lost, 0);
}

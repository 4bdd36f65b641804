/* The environment, for lookups and for sampling. Directions are unit vectors in its own space, as in environment.glsl.
 */
#pragma once

#include "render/ibl/panorama.h"
#include "render/plan/plan.h"
#include "render/trace/lights/distribution.h"
#include "render/trace/lights/light.h"

/* Of the patches between a panorama's cells. */
struct patch_distribution {
    struct distribution of_rows;
    const struct distribution *rows;
};

/* A zeroed one is black. */
struct trace_environment {
    struct panorama sharp, backdrop;
    /* A smaller one, which stays in the CPU's cache, for all but mirrors. Each row ends with its first cell again. The
     * fourth lane is the chance of sampling the patch that begins there. */
    const float4 *cells;
    int height;
    struct patch_distribution bright;   /* by what stands out, since the BSDF's samples serve for the rest */
    struct patch_distribution overhead; /* by what lights the ground */
    float mean;                         /* of the radiance */
    float on_ground;                    /* what a white ground shows */
};

/* What it needs belongs to the arena. The second keeps the panorama. */
bool trace_environment_make(struct trace_environment *environment, const struct plan *plan, struct arena *arena,
                            struct error *err);
void trace_environment_from(struct trace_environment *environment, const struct panorama *panorama,
                            struct arena *arena);

/* A little blurred. `density` gets that with which trace_environment_sample gives the direction. */
float4 trace_environment_radiance(const struct trace_environment *environment, float4 direction, float *density);

/* From `sharp` or `backdrop`. */
float4 trace_environment_look_up(const struct panorama *panorama, float4 direction);

/* Each takes two numbers below 1. The first fails if nothing stands out. The second needs some light on the ground. */
bool trace_environment_sample(const struct trace_environment *environment, float u, float v, struct light_sample *out);
float4 trace_environment_sample_overhead(const struct trace_environment *environment, float u, float v);

/* How much light gets from one place to another. Glass dims and tints it, but does not bend it, so there are no
 * caustics, and none of their noise. */
#pragma once

#include "render/trace/media.h"
#include "render/trace/world.h"

/* The ray starts in those media. Sets *glass if it goes through some. */
float4 shadow_transmittance(const struct world *world, const struct ray *ray, const struct media *media, bool *glass);

/* The share of the ground's light that is lost where the ray meets it; 0 if it does not. It is an estimate, from three
 * numbers below 1. */
float shadow_on_ground(const struct world *world, const struct ray *ray, float4 numbers);

/* From that, the share of what lies beyond the ground that is hidden, in linear light. */
float shadow_opacity(const struct ground *ground, float lost);

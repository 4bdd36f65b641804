/* How much light gets from one place to another. Glass dims and tints it, but does not bend it, so there are no
 * caustics, and none of their noise. */
#pragma once

#include "render/trace/paths/media.h"
#include "render/trace/world.h"

/* For a ray that starts in those media, and that nothing but glass blocks. */
float4 shadow_through_glass(const struct world *world, const struct ray *ray, struct media media);

/* The share of the ground's light that is lost where the ray meets it; 0 if it does not. It is an estimate, from three
 * numbers below 1. Unless it is `exact`, all glass casts the same light shadow, which is far quicker. If the ray's
 * `near` is below 0, it may meet the ground behind its origin. */
float shadow_on_ground(const struct world *world, const struct ray *ray, float4 numbers, bool exact);

/* Of the light that is lost, the share that is not made up by what the objects reflect. */
#define SHADOW_DEPTH 0.96F

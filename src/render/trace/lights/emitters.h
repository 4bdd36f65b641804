/* Emissive triangles as lights. Each shines from both sides. */
#pragma once

#include "render/trace/lights/distribution.h"
#include "render/trace/lights/light.h"
#include "render/trace/scene/hit.h"

/* A zeroed set is empty. */
struct emitters {
    const struct geometry *geometry;
    struct distribution instances;        /* its total is about their radiance times their area */
    const struct distribution *triangles; /* for each mesh */
};

/* The maps must be loaded. What it needs belongs to the arena. */
struct emitters emitters_make(const struct geometry *geometry, struct arena *arena);

/* Takes four numbers below 1. Fails if there are none, or if the chosen one sends the point nothing. */
bool emitters_sample(const struct emitters *emitters, float4 point, float4 numbers, struct light_sample *out);

/* That with which they give the direction of a hit, from so far away. `cosine` is with the triangle's normal. */
float emitters_density(const struct emitters *emitters, const struct ray_hit *hit, float distance, float cosine);

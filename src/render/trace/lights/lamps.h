/* Punctual lights, as lights.glsl has them. */
#pragma once

#include "render/trace/lights/light.h"
#include "scene/lights/lighting.h"

struct lamp {
    float4 position, direction, colour;
    struct light_falloff falloff;
    bool directional, shadows;
};

struct lamps {
    struct lamp items[SETUP_MAX_LIGHTS];
    size_t count;
};

/* `unturn` leads from the lighting's space to that of the geometry. */
void lamps_place(struct lamps *lamps, const struct lighting *lighting, size_t count, mat4s unturn);

/* What arrives at a point. Its radiance is what a white matte surface that faces it would show, times pi. */
struct light_sample lamp_shine(const struct lamp *lamp, float4 point);

/* Where the light comes from in one frame, in the space of the scene after its turn. */
#pragma once

#include "scene/cameras/camera.h"
#include "scene/setup.h"

struct lighting {
    mat4s to_environment;                  /* of directions. There, Y is up and a panorama's centre lies towards -Z. */
    struct light lights[SETUP_MAX_LIGHTS]; /* in the setup's order, with unit directions */
};

void lighting_place(const struct setup *setup, const struct camera *camera, double time, mat4s turn,
                    struct lighting *out);

/* A spot's light is the square of cosine * slope + offset, from 0 to 1. */
struct light_falloff {
    float slope, offset;
    float per_range; /* 0 for no limit */
};

struct light_falloff lighting_falloff(const struct light *light);

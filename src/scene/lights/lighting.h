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

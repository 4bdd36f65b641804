/* All that paths meet in one frame. It is in the scene before its turn, so a turntable moves only the camera and the
 * lights. Any number of threads may read it. */
#pragma once

#include "render/trace/bsdf/lobe.h"
#include "render/trace/lights/emitters.h"
#include "render/trace/lights/environment.h"
#include "render/trace/lights/lamps.h"

/* It shows only as the shadow that falls on it. */
struct ground {
    float strength; /* 0 if there is none */
    float4 point, up;
};

struct world {
    struct geometry geometry;
    struct albedos albedos;
    struct trace_environment environment;
    struct basis environment_axes;
    struct lamps lamps;
    struct emitters emitters;
    float emitter_chance; /* that a point samples them */
    struct ground ground;
    const struct trace_material *around_camera; /* optional: a solid that the camera is in */
    bool shows_environment;                     /* as the background */
    float exposure;                             /* a factor */

    /* The most exposed light that one path may bring after a wide lobe and one more, and after any lobe. What is
     * brighter than that is too rare to settle, and would show as a firefly. */
    float most_indirect, most_scattered;
};

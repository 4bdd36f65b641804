/* The uniforms that glshot sets by itself. */
#pragma once

#include "gpu/gpu.h"
#include "scene/camera.h"

/* What they are worked out from, for one draw. */
struct builtin_state {
    double time, frame, fps;
    struct size size; /* of the target */
    struct viewpoint viewpoint;
    mat4s model;
    mat4s ground;        /* from a square of -1 to 1 to the world */
    float ground_height; /* that the shadow's depth maps span, in half-widths of the ground */
};

struct builtin {
    const char *name;
    mat4s (*get)(const struct builtin_state *state); /* a vector is the first column */
    bool matrix;
    bool uses_view; /* it depends on the camera or the angle */
};

/* Ends with a NULL name. */
extern const struct builtin builtins[];

/* NULL if there is none of that name. */
const struct builtin *builtin_find(const char *name);

/* The one that other hosts mean by `time`, `uResolution` and the like, or NULL. */
const struct builtin *builtin_guess(const char *name);

/* Writes the top left of a matrix, cut to the uniform's own size, to each of its elements. */
void builtin_fit(mat4s value, const struct gpu_variable *uniform, double *out);

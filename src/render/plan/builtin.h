/* The uniforms that glshot sets by itself. */
#pragma once

#include "gpu/gpu.h"
#include "render/frame.h"
#include "scene/lights/lighting.h"

/* What they are worked out from, for one draw. */
struct builtin_state {
    double time, frame, fps;
    struct size size;     /* of the picture, or of a target that has its own */
    struct window window; /* of that size */
    struct size picture;
    const struct setup *setup;
    const struct extent *extent;
    const struct lighting *lighting;
    struct viewpoint viewpoint;
    mat4s turn;  /* of the scene, by the view's angle */
    mat4s model; /* the turn is part of it */
    uint32_t id; /* of the instance */
    int element; /* of the uniform, if it is an array */
};

struct builtin {
    const char *name;
    mat4s (*get)(const struct builtin_state *state); /* a vector is the first column */
    bool matrix;
    bool uses_view;    /* it depends on the camera or the angle */
    bool per_instance; /* on the model matrix or the id */
};

/* Ends with a NULL name. */
extern const struct builtin builtins[];

/* A built-in's value, as `get` gives it. */
mat4s builtin_vector(double x, double y, double z, double w);

/* NULL if there is none of that name. The names that other hosts have for these count too. */
const struct builtin *builtin_find(const char *name);

bool builtin_is_clock(const struct builtin *builtin);

/* Writes the top left of a matrix, cut to the uniform's own size, as one of its elements. */
void builtin_fit(mat4s value, const struct gpu_variable *uniform, int element, double *out);

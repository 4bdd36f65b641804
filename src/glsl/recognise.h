/* A shader's dialect, from its files. */
#pragma once

#include "base/files/inputs.h"
#include "glsl/dialect.h"

struct glsl_recognition {
    const struct dialect *dialect; /* NULL if it has none */
    /* These are worked out only for an exclusive one. */
    bool needs_surface;  /* it is for lit or displaced meshes */
    bool stretches;      /* its vertex shader stretches a quad over the picture */
    bool inputs_are_fed; /* the vertex shader has an output for each input of the fragment shader */
};

/* What glsl_prepare would find, with less work. An #include that fails is passed over. */
struct glsl_recognition glsl_recognise(const struct glsl_request *request, struct inputs *inputs);

/* The hosts that shaders are written for, and what each does for them. */
#pragma once

#include "glsl/parse/outline.h"
#include "glsl/request.h"

/* A uniform that a host sets. */
struct dialect_uniform {
    const char *name;
    const char *type;    /* NULL for a sampler, whose type follows from its texture */
    const char *extent;  /* "", or an array's brackets */
    const char *builtin; /* glshot's own name for its value; NULL for a sampler, or for the sizes of samplers */
    int fewest_values;   /* that a user may give it, if that is fewer than its type holds */
    bool rare;           /* only some copies of the host have it, so a shader may use the name for something else */
};

/* Each list ends with a zeroed item, or is NULL. */
struct dialect {
    const char *name;
    const char *version;                    /* the first to try for a shader with none; NULL to guess it */
    const struct dialect_uniform *uniforms; /* the host has these for every shader, so none is unused */
    const struct dialect_uniform *declared; /* before a shader that names one and does not declare it */
    const char *before[STAGE_COUNT];        /* built-in files that go before each stage; optional */
    const char *after;                      /* and after the fragment shader */
    const char *entry;  /* the function that `after` calls, which a shader may also make a macro of; optional */
    bool performance;   /* the host defines HW_PERFORMANCE, unless the request does */
    bool cube_channels; /* a channel's type follows from its texture, which a hint explains */
    bool library;       /* it is only checked */
    bool opaque;        /* the host ignores the alpha that a shader writes */
};

bool dialect_is_transition(const struct outline *fragment);

/* Returns NULL and fills err if the fragment shader is of no dialect. */
const struct dialect *dialect_recognise(const struct outline *fragment, const struct glsl_request *request,
                                        struct error *err);

/* NULL if the dialect has none of that name. With a NULL dialect, Shadertoy's count: copies made for other hosts keep
 * these names. */
const struct dialect_uniform *dialect_find_uniform(const struct dialect *dialect, const char *name);

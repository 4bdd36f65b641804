/* A host is a program that shaders are written for. A dialect is one of its kinds of shader: how that is recognised,
 * and what the host does for it. hosts.c has them all. */
#pragma once

#include "base/memory.h"
#include "glsl/analyse/quad.h"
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

/* A host's name for an attribute, or for an input that its own vertex shader feeds. */
struct dialect_input {
    const char *name, *builtin;
};

/* Something in a stage's text. Where there are words, any one of them will do. */
struct sign {
    enum {
        SIGN_END,
        SIGN_WORD,
        SIGN_FUNCTION, /* that returns void */
        SIGN_DECLARED,
        SIGN_UNDECLARED, /* named, and not declared. With no words, one of the dialect's `declared`. */
        SIGN_UNIFORM,
        SIGN_INPUT,
        SIGN_OTHER_INPUT, /* an input that is none of the words */
        SIGN_STAGE,       /* the stage is there */
        SIGN_VERSION,     /* it has a #version */
        SIGN_DESKTOP,     /* and that is not ES */
        SIGN_STRETCH,     /* it stretches a smaller quad over the picture */
        SIGN_FULLSCREEN,  /* it is drawn on the fullscreen quad */
        SIGN_CUBE,        /* it draws a cube map */
        SIGN_CHECK,       /* it is only checked */
    } kind;
    enum shader_stage stage;
    const char *words;
    bool absent;
};

enum { DIALECT_MAX_WAYS = 4, DIALECT_MAX_SIGNS = 6 };

/* Each list ends with a zeroed item, or is NULL. In `before`, the macro GLSHOT_NEEDS_word is defined if the stage names
 * that word and does not declare it. */
struct dialect { /* NOLINT(clang-analyzer-optin.performance.Padding): it is ordered by subject, and there are few */
    const char *name;
    const char *hosts; /* the words for --host that ask for it */
    /* A shader is of this dialect if it has all the signs of any one way. */
    struct sign signs[DIALECT_MAX_WAYS][DIALECT_MAX_SIGNS];
    bool exclusive; /* a shader that fits two such dialects is refused, unless its host is named */

    const char *version;    /* the first to try for a shader with none; NULL to guess it */
    bool overrides_version; /* and for one that has its own */
    bool may_be_es_100;     /* that is tried last, for code that declares names which later versions have */
    const struct dialect_uniform *uniforms; /* the host has these for every shader, so none is unused */
    const struct dialect_uniform *declared; /* before a shader that names one and does not declare it */
    const struct dialect_input *inputs;
    const char *before[STAGE_COUNT]; /* built-in files that go before each stage; optional */
    const char *after;               /* and after the fragment shader */
    const char *entry; /* the function that `after` calls, which a shader may also make a macro of; optional */

    bool y_down;              /* in its world and eye space, and in its own shapes */
    bool unit_quad;           /* its matrices take a quad from 0 to 1 over the picture */
    const char *light_macros; /* a shader that names one of these is lit, in a branch that the host decides; optional */

    const struct sampling *sampling; /* of images, unless the user says otherwise; optional */
    const char *color_map;           /* the sampler that gets a model's colour map, or else white; optional */
    bool top_down;                   /* coordinate (0, 0) of a texture is its top left */
    bool bottom_up_passes;           /* but not of one that was drawn */
    bool premultiplied;              /* images are, and so is the output */

    bool performance;   /* the host defines HW_PERFORMANCE, unless the request does */
    bool cube_channels; /* a channel's type follows from its texture, which a hint explains */
    bool library;       /* it is only checked */
    bool opaque;        /* the host ignores the alpha that a shader writes */
    bool webgl;         /* the host is a browser */
};

/* In the order in which they are tried. The last is plain GLSL, and a NULL name follows it. */
extern const struct dialect dialects[];
extern const struct dialect_uniform dialect_shadertoy_uniforms[];

/* What a dialect is recognised by. A compute shader stands as the fragment stage. */
struct dialect_text {
    struct outline vertex, fragment;
    const char *version; /* the #version line of either; NULL if there is none */
    struct quad quad;
};

bool dialect_is_transition(const struct outline *fragment);

/* Returns NULL and fills err if the shader is of no dialect, or may be of two. */
const struct dialect *dialect_recognise(const struct dialect_text *text, const struct glsl_request *request,
                                        struct error *err);

/* The first that this word for --host asks for; NULL if there is none. */
const struct dialect *dialect_of_host(const char *host);

/* All those words, with | between them. */
char *dialect_host_names(struct arena *arena);

/* NULL if the dialect has none of that name. With a NULL dialect, Shadertoy's count: copies made for other hosts keep
 * these names. */
const struct dialect_uniform *dialect_find_uniform(const struct dialect *dialect, const char *name);

/* glshot's name for an input; NULL if the dialect has none for it. */
const char *dialect_find_input(const struct dialect *dialect, const char *name);

/* What a program's text is made from. */
#pragma once

#include "base/digest.h"
#include "base/error.h"
#include "base/files/embedded.h"
#include "base/graphics/drawing.h"

/* Where glshot's own shaders are. They are taken as they stand. */
#define GLSL_OWN_SHADERS EMBEDDED_ROOT "shaders/glshot/"

/* With this macro defined, a file with no entry point is compiled as a library. */
#define GLSL_CHECK_MACRO "GLSHOT_CHECK"

/* Paths. */
struct shader {
    struct place place;
    const char *stages[STAGE_COUNT];
    const char *common;  /* put before the fragment shader, like Shadertoy's Common tab */
    const char *prelude; /* and before that */

    /* These are not paths, and each is optional. */
    const char *version;      /* as after #version; it beats the shader's own */
    const char *declarations; /* that a host makes for each stage */
    const char *host;         /* one of dialect_host_names; by default the text decides */
};

/* The stage that a shader is known by, and that `common` and `prelude` go before. */
static inline enum shader_stage shader_main_stage(const struct shader *shader)
{
    return shader->stages[STAGE_COMPUTE] ? STAGE_COMPUTE : STAGE_FRAGMENT;
}

struct glsl_name {
    const char *name, *text;
    struct place place;
};

struct glsl_names {
    const struct glsl_name *items;
    size_t count;
};

/* NULL if there is none of that name. */
const struct glsl_name *glsl_names_find(const struct glsl_names *names, const char *name);

/* A way in which another device may differ. See glsl/portable/portable.h. */
enum glsl_way {
    WAY_NONE,
    WAY_TEXT, /* the code stays as it is, and is held to the rules */
    WAY_HALF,
    WAY_UNSET,
    WAY_UNDEFINED,
    WAY_FINITE,
};

struct glsl_request {
    struct shader shader;
    struct glsl_names defines;    /* macros, and their values */
    struct glsl_names folders;    /* to look for includes in */
    struct glsl_names bind;       /* the shader's names, and the built-in ones that they mean */
    struct glsl_names attributes; /* those that the mesh has */
    struct glsl_names samplers;   /* textures, and the sampler type that suits each, such as "samplerCube" */
    enum mesh_kind mesh_kind;
    /* Only a window of the picture is drawn, perhaps enlarged. The program then has the uniforms below. */
    bool windowed;
    bool cube;     /* the faces of a cube map are drawn */
    int fallbacks; /* for a shader with no #version: how many versions the driver has refused */
    enum glsl_way way;
};

/* A vec4: clip space's x and y are multiplied by its xy, and moved by its zw times w. */
#define GLSL_WINDOW_CLIP "glshot_windowClip"
/* A vec3: gl_FragCoord's x and y are divided by its z, and moved by its xy. A point's size is multiplied by its z. */
#define GLSL_WINDOW_PIXELS "glshot_windowPixels"
/* A float: the rows above the window, which move gl_FragCoord's y where its origin is the upper left. */
#define GLSL_WINDOW_TOP "glshot_windowTop"

/* Requests with equal digests give equal programs while their files stay the same. */
struct digest glsl_request_digest(const struct glsl_request *request);

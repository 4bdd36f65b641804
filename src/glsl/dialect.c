#include "glsl/dialect.h"

#include <string.h>

#include "base/text.h"

static const struct dialect_uniform shadertoy_uniforms[] = {
    {"iChannel0", NULL, ""},
    {"iChannel1", NULL, ""},
    {"iChannel2", NULL, ""},
    {"iChannel3", NULL, ""},
    {"iResolution", "vec3", "", "u_resolution"},
    {"iTime", "float", "", "u_time"},
    {"iGlobalTime", "float", "", "u_time"},
    {"iTimeDelta", "float", "", "u_delta"},
    {"iFrame", "int", "", "u_frame"},
    {"iFrameRate", "float", "", "glshot_frameRate"},
    {"iMouse", "vec4", "", "u_mouse", 2},
    {"iDate", "vec4", "", "u_date"},
    {"iSampleRate", "float", "", "glshot_sampleRate"},
    {"iChannelResolution", "vec3", "[4]"},
    {"iChannelTime", "float", "[4]", "glshot_zero"},
    {"iChannel4", NULL, "", .rare = true},
    {"iChannel5", NULL, "", .rare = true},
    {"iChannel6", NULL, "", .rare = true},
    {"iChannel7", NULL, "", .rare = true},
    {"iChannel8", NULL, "", .rare = true},
    {"iChannel9", NULL, "", .rare = true},
    {"iGlobalFrame", "int", "", "u_frame", .rare = true},
    {"iMouseButton", "vec4", "", "glshot_zero", .rare = true},
    {"iViewMatrix", "mat4", "", "glshot_identity", .rare = true},
    {0},
};

static const struct dialect_uniform transition_uniforms[] = {
    {"from", NULL, ""},
    {"to", NULL, ""},
    {"progress", "float", "", "glshot_progress"},
    {"ratio", "float", "", "glshot_aspect"},
    {0},
};

static const struct dialect_uniform isf_uniforms[] = {
    {"RENDERSIZE", "vec2", "", "u_resolution"},
    {"TIME", "float", "", "u_time"},
    {"TIMEDELTA", "float", "", "u_delta"},
    {"FRAMEINDEX", "int", "", "u_frame"},
    {"DATE", "vec4", "", "glshot_dateFromOne"},
    {"PASSINDEX", "int", "", "glshot_zero"},
    {0},
};

static const struct dialect_macro shadertoy_macros[] = {{"HW_PERFORMANCE", "1"}, {0}};

static const struct dialect_advice shadertoy_advice[] = {
    {"(sampler2D, vec3",
     "a channel is a cube map if a scene file gives it `{cube: [...]}`, or the shader declares it a samplerCube"},
    {0},
};

static bool has_main_image(const struct outline *fragment, const struct glsl_request *request)
{
    (void)request;
    return outline_has(fragment, "mainImage", WORD_ANYWHERE);
}

static bool has_only_main_image(const struct outline *fragment, const struct glsl_request *request)
{
    return has_main_image(fragment, request) && !outline_has(fragment, "main", WORD_VOID_FUNCTION);
}

static bool has_main_cubemap(const struct outline *fragment, const struct glsl_request *request)
{
    return outline_has(fragment, "mainCubemap", WORD_ANYWHERE) && !outline_has(fragment, "main", WORD_VOID_FUNCTION) &&
           (request->cube || !has_main_image(fragment, request));
}

static bool has_main(const struct outline *fragment, const struct glsl_request *request)
{
    (void)request;
    return outline_has(fragment, "main", WORD_ANYWHERE);
}

static bool counts_on_shadertoy_uniforms(const struct outline *fragment, const struct glsl_request *request)
{
    for (const struct dialect_uniform *uniform = shadertoy_uniforms; uniform->name; uniform++)
        if (outline_has(fragment, uniform->name, WORD_ANYWHERE) &&
            !outline_has(fragment, uniform->name, WORD_IN_UNIFORM | WORD_MACRO | WORD_DECLARED))
            return has_main(fragment, request);
    return false;
}

static bool is_transition(const struct outline *fragment, const struct glsl_request *request)
{
    (void)request;
    return outline_has(fragment, "transition", WORD_DECLARED) && !outline_has(fragment, "main", WORD_VOID_FUNCTION) &&
           !outline_has(fragment, "mainImage", WORD_VOID_FUNCTION);
}

static bool is_checked(const struct outline *fragment, const struct glsl_request *request)
{
    (void)fragment;
    return glsl_names_find(&request->defines, GLSL_CHECK_MACRO);
}

#define HOSTS "shaders/glshot/hosts/"
#define SHADERTOY                                                                                        \
    .version = "#version 300 es", .uniforms = shadertoy_uniforms, .declared = shadertoy_uniforms,        \
    .macros = shadertoy_macros, .before[STAGE_FRAGMENT] = HOSTS "main.glsl", .advice = shadertoy_advice, \
    .opaque = true

/* The first that recognises a shader is its dialect. */
static const struct dialect dialects[] = {
    {"gl-transitions", is_transition, "#version 100", transition_uniforms, transition_uniforms,
     .before[STAGE_FRAGMENT] = HOSTS "transition.glsl", .after = HOSTS "transition_main.glsl"},
    {"Shadertoy's cube map", has_main_cubemap, SHADERTOY, .after = HOSTS "main_cubemap.glsl", .entry = "mainCubemap"},
    {"Shadertoy", has_only_main_image, SHADERTOY, .after = HOSTS "main_image.glsl", .entry = "mainImage"},
    {"Shadertoy, with a main for another host", has_main_image, .declared = shadertoy_uniforms,
     .macros = shadertoy_macros},
    {"GLSL, with Shadertoy's uniforms", counts_on_shadertoy_uniforms, .uniforms = shadertoy_uniforms,
     .declared = shadertoy_uniforms, .opaque = true},
    {"GLSL", has_main},
    {"a library", is_checked, .declared = shadertoy_uniforms, .after = HOSTS "library.glsl", .library = true},
    {DIALECT_ISF, NULL, "#version 120", isf_uniforms, isf_uniforms,
     .before = {[STAGE_VERTEX] = HOSTS "isf.glsl", [STAGE_FRAGMENT] = HOSTS "isf.glsl"}},
};

const struct dialect *dialect_recognise(const struct outline *fragment, const struct glsl_request *request,
                                        struct error *err)
{
    const char *named = request->shader.dialect;
    for (const struct dialect *dialect = dialects; dialect < dialects + COUNT_OF(dialects); dialect++)
        if (named ? text_equal(named, dialect->name) : dialect->recognise && dialect->recognise(fragment, request))
            return dialect;
    error_at(err, ((struct place){request->shader.stages[shader_main_stage(&request->shader)], 1, 0}),
             "this shader has neither `main` nor `mainImage`");
    error_hint(err, "if it is a library, draw the shader that includes it, or try it with `glshot check`");
    return NULL;
}

const char *dialect_advise(const struct dialect *dialect, const char *message)
{
    for (const struct dialect_advice *advice = dialect->advice; advice && advice->symptom; advice++)
        if (strstr(message, advice->symptom))
            return advice->hint;
    return NULL;
}

const struct dialect_uniform *dialect_find_uniform(const struct dialect *dialect, const char *name)
{
    const struct dialect_uniform *uniform = dialect ? dialect->uniforms : shadertoy_uniforms;
    for (; uniform && uniform->name; uniform++)
        if (text_equal(uniform->name, name))
            return uniform;
    return NULL;
}

#include "glsl/dialect.h"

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

static bool counts_on_shadertoy_uniforms(const struct outline *fragment)
{
    for (const struct dialect_uniform *uniform = shadertoy_uniforms; uniform->name; uniform++)
        if (outline_has(fragment, uniform->name, WORD_ANYWHERE) &&
            !outline_has(fragment, uniform->name, WORD_IN_UNIFORM | WORD_MACRO | WORD_DECLARED))
            return true;
    return false;
}

bool dialect_is_transition(const struct outline *fragment)
{
    return outline_has(fragment, "transition", WORD_DECLARED) && !outline_has(fragment, "main", WORD_VOID_FUNCTION) &&
           !outline_has(fragment, "mainImage", WORD_VOID_FUNCTION);
}

#define HOSTS "shaders/glshot/hosts/"
#define SHADERTOY                                                                                                      \
    .version = "#version 300 es", .uniforms = shadertoy_uniforms, .declared = shadertoy_uniforms, .performance = true, \
    .before[STAGE_FRAGMENT] = HOSTS "main.glsl", .cube_channels = true, .opaque = true

enum { TRANSITION, CUBE_MAP, IMAGE, IMAGE_WITH_MAIN, PLAIN_WITH_UNIFORMS, PLAIN, LIBRARY, ISF, UNKNOWN };

static const struct dialect dialects[] = {
    [TRANSITION] = {"gl-transitions", "#version 100", transition_uniforms, transition_uniforms,
                    .before[STAGE_FRAGMENT] = HOSTS "transition.glsl", .after = HOSTS "transition_main.glsl"},
    [CUBE_MAP] = {"Shadertoy's cube map", SHADERTOY, .after = HOSTS "main_cubemap.glsl", .entry = "mainCubemap"},
    [IMAGE] = {"Shadertoy", SHADERTOY, .after = HOSTS "main_image.glsl", .entry = "mainImage"},
    [IMAGE_WITH_MAIN] = {"Shadertoy, with a main for another host", .declared = shadertoy_uniforms,
                         .performance = true},
    [PLAIN_WITH_UNIFORMS] = {"GLSL, with Shadertoy's uniforms", .uniforms = shadertoy_uniforms,
                             .declared = shadertoy_uniforms, .opaque = true},
    [PLAIN] = {"GLSL"},
    [LIBRARY] = {"a library", .declared = shadertoy_uniforms, .after = HOSTS "library.glsl", .library = true},
    [ISF] = {"ISF", "#version 120", isf_uniforms, isf_uniforms,
             .before = {[STAGE_VERTEX] = HOSTS "isf.glsl", [STAGE_FRAGMENT] = HOSTS "isf.glsl"}},
};

static int choose(const struct outline *fragment, const struct glsl_request *request)
{
    bool has_main = outline_has(fragment, "main", WORD_VOID_FUNCTION);
    bool has_image = outline_has(fragment, "mainImage", WORD_ANYWHERE);
    if (request->shader.is_isf)
        return ISF;
    if (dialect_is_transition(fragment))
        return TRANSITION;
    if (outline_has(fragment, "mainCubemap", WORD_ANYWHERE) && !has_main && (request->cube || !has_image))
        return CUBE_MAP;
    if (has_image)
        return has_main ? IMAGE_WITH_MAIN : IMAGE;
    if (outline_has(fragment, "main", WORD_ANYWHERE))
        return counts_on_shadertoy_uniforms(fragment) ? PLAIN_WITH_UNIFORMS : PLAIN;
    return glsl_names_find(&request->defines, GLSL_CHECK_MACRO) ? LIBRARY : UNKNOWN;
}

const struct dialect *dialect_recognise(const struct outline *fragment, const struct glsl_request *request,
                                        struct error *err)
{
    int chosen = choose(fragment, request);
    if (chosen != UNKNOWN)
        return &dialects[chosen];
    error_at(err, ((struct place){request->shader.stages[shader_main_stage(&request->shader)], 1, 0}),
             "this shader has neither `main` nor `mainImage`");
    error_hint(err, "if it is a library, draw the shader that includes it, or try it with `glshot check`");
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

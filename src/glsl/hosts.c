/* Every dialect, as data. */
#include "glsl/dialect.h"

const struct dialect_uniform dialect_shadertoy_uniforms[] = {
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

static const struct dialect_uniform three_uniforms[] = {
    {"modelMatrix", "mat4", "", "u_modelMatrix"},
    {"viewMatrix", "mat4", "", "u_viewMatrix"},
    {"projectionMatrix", "mat4", "", "u_projectionMatrix"},
    {"modelViewMatrix", "mat4", "", "u_modelViewMatrix"},
    {"normalMatrix", "mat3", "", "u_normalMatrix"},
    {"cameraPosition", "vec3", "", "u_camera"},
    {"isOrthographic", "bool", "", "glshot_isOrthographic"},
    {"instanceMatrix", "mat4", "", "glshot_identity"},
    {"directionalLights[0].color", "vec3", "", "glshot_white", .rare = true},
    {"directionalLights[0].direction", "vec3", "", "glshot_unitZ", .rare = true},
    {0},
};

static const struct dialect_input three_inputs[] = {{"uv1", ATTRIBUTE_TEXCOORD "1"}, {0}};

static const struct dialect_uniform p5_uniforms[] = {
    {"uNormalMatrix", "mat3", "", "u_normalMatrix"},
    {"uMaterialColor", "vec4", "", "glshot_white"},
    {"canvasSize", "vec2", "", "u_resolution"},
    {"texelSize", "vec2", "", "glshot_pixelSize", .rare = true},
    {"uFrameCount", "float", "", "u_frame", .rare = true},
    {0},
};

static const struct dialect_uniform raylib_uniforms[] = {
    {"colDiffuse", "vec4", "", "glshot_white"},
    {"matNormal", "mat4", "", "u_modelNormalMatrix"},
    {0},
};

static const struct dialect_input raylib_inputs[] = {
    {"vertexTexCoord2", ATTRIBUTE_TEXCOORD "1"},
    {"fragPosition", ATTRIBUTE_POSITION},
    {"fragNormal", ATTRIBUTE_NORMAL},
    {"fragColor", ATTRIBUTE_COLOR},
    {0},
};

/* Flutter sets none itself. These are what apps call the size that they pass. */
static const struct dialect_uniform flutter_uniforms[] = {
    {"size", "vec2", "", "u_resolution", .rare = true},
    {"uSize", "vec2", "", "u_resolution", .rare = true},
    {"u_size", "vec2", "", "u_resolution", .rare = true},
    {"iSize", "vec2", "", "u_resolution", .rare = true},
    {"uCanvasSize", "vec2", "", "u_resolution", .rare = true},
    {"uScreenSize", "vec2", "", "u_resolution", .rare = true},
    {"u_surfaceSize", "vec2", "", "u_resolution", .rare = true},
    {"width", "float", "", "u_resolution", .rare = true},
    {"uWidth", "float", "", "u_resolution", .rare = true},
    {"u_width", "float", "", "u_resolution", .rare = true},
    {"height", "float", "", "glshot_height", .rare = true},
    {"uHeight", "float", "", "glshot_height", .rare = true},
    {"u_height", "float", "", "glshot_height", .rare = true},
    {0},
};

#define HAS(stage, kind, words)           \
    {                                     \
        SIGN_##kind, STAGE_##stage, words \
    }
#define LACKS(stage, kind, words)               \
    {                                           \
        SIGN_##kind, STAGE_##stage, words, true \
    }
#define HAS_MAIN HAS(FRAGMENT, FUNCTION, "main")
#define LACKS_MAIN LACKS(FRAGMENT, FUNCTION, "main")
#define SAMPLING(filter, has_mipmaps, mode)            \
    .sampling = &(const struct sampling)               \
    {                                                  \
        FILTER_##filter, FILTER_##filter, has_mipmaps, \
        {                                              \
            WRAP_##mode, WRAP_##mode                   \
        }                                              \
    }

#define HOSTS "shaders/glshot/hosts/"
#define SHADERTOY_UNIFORMS .uniforms = dialect_shadertoy_uniforms, .declared = dialect_shadertoy_uniforms
#define SHADERTOY                                                                                           \
    SHADERTOY_UNIFORMS, .version = "#version 300 es", .performance = true,                                  \
                        .before[STAGE_FRAGMENT] = HOSTS "main.glsl", .cube_channels = true, .opaque = true, \
                        .webgl = true

#define P5_NAMES                                                                                             \
    HAS(VERTEX, INPUT, "aPosition"), LACKS(VERTEX, OTHER_INPUT, "aPosition aTexCoord aNormal aVertexColor"), \
        HAS(VERTEX, UNIFORM, "uModelViewMatrix uModelViewProjectionMatrix"), HAS_MAIN, LACKS(VERTEX, DESKTOP, NULL)

const struct dialect dialects[] = {
    {
        "three.js",
        "three",
        {
            {HAS(VERTEX, UNDECLARED, "projectionMatrix modelViewMatrix"), HAS_MAIN, LACKS(VERTEX, VERSION, NULL)},
            {HAS(VERTEX, UNDECLARED, "position"), HAS_MAIN, LACKS(VERTEX, INPUT, "position"),
             LACKS(VERTEX, WORD, "gl_VertexID gl_Vertex ftransform"), LACKS(VERTEX, VERSION, NULL)},
            {HAS(FRAGMENT, UNDECLARED, "linearToOutputTexel pc_fragColor cameraPosition"), HAS_MAIN,
             LACKS(VERTEX, STAGE, NULL), LACKS(FRAGMENT, VERSION, NULL)},
        },
        .exclusive = true,
        .version = "#version 300 es",
        .may_be_es_100 = true,
        .uniforms = three_uniforms,
        .inputs = three_inputs,
        .light_macros = "NUM_DIR_LIGHTS NUM_HEMI_LIGHTS NUM_POINT_LIGHTS NUM_SPOT_LIGHTS",
        .before = {[STAGE_VERTEX] = HOSTS "three.glsl", [STAGE_FRAGMENT] = HOSTS "three.glsl"},
        SAMPLING(LINEAR, true, CLAMP),
        .opaque = true,
        .webgl = true,
    },
    {
        "p5.js",
        "p5",
        {
            {HAS(VERTEX, INPUT, "aPosition"), HAS(VERTEX, STRETCH, NULL), HAS_MAIN, LACKS(VERTEX, DESKTOP, NULL)},
            /* Other WebGL has these names too, so on a mesh it takes one that is only in p5.js and its tutorials. */
            {P5_NAMES, HAS(VERTEX, FULLSCREEN, NULL)},
            {P5_NAMES, HAS(VERTEX, WORD, "positionVec4 viewModelPosition uMaterialColor uUseVertexColor")},
            /* A filter. */
            {HAS(FRAGMENT, INPUT, "vTexCoord"), HAS(FRAGMENT, UNIFORM, "tex0 canvasSize"), HAS_MAIN,
             LACKS(VERTEX, STAGE, NULL), LACKS(FRAGMENT, DESKTOP, NULL)},
        },
        .exclusive = true,
        .uniforms = p5_uniforms,
        .y_down = true,
        .unit_quad = true,
        SAMPLING(LINEAR, false, CLAMP),
        .top_down = true,
        .premultiplied = true,
        .webgl = true,
    },
    {
        "raylib",
        "raylib",
        {
            {HAS(FRAGMENT, UNIFORM, "colDiffuse"), HAS_MAIN},
            {HAS(FRAGMENT, INPUT, "fragTexCoord fragColor"), HAS_MAIN, LACKS(VERTEX, STAGE, NULL)},
            {HAS(VERTEX, INPUT, "vertexPosition"), HAS(VERTEX, UNIFORM, "mvp matModel matView matProjection"), HAS_MAIN,
             HAS(VERTEX, WORD, "fragTexCoord fragColor fragPosition fragNormal matModel matView")},
        },
        .exclusive = true,
        .uniforms = raylib_uniforms,
        .inputs = raylib_inputs,
        SAMPLING(NEAREST, false, REPEAT),
        .color_map = "texture0",
        .top_down = true,
        .bottom_up_passes = true,
    },
    {
        "Flutter",
        "flutter",
        {{HAS(FRAGMENT, WORD, "GLSHOT_RUNTIME_EFFECT"), HAS_MAIN}},
        .exclusive = true,
        .version = "#version 330 core",
        .overrides_version = true,
        .uniforms = flutter_uniforms,
        .before[STAGE_FRAGMENT] = HOSTS "flutter.glsl",
        SAMPLING(NEAREST, false, CLAMP),
        .top_down = true,
        .premultiplied = true,
    },
    {
        "ISF", /* only its header, which is a comment, shows it */
        "isf",
        .version = "#version 120",
        .uniforms = isf_uniforms,
        .declared = isf_uniforms,
        .before = {[STAGE_VERTEX] = HOSTS "isf.glsl", [STAGE_FRAGMENT] = HOSTS "isf.glsl"},
    },
    {
        "gl-transitions",
        "gl-transitions",
        {{HAS(FRAGMENT, DECLARED, "transition"), LACKS(FRAGMENT, FUNCTION, "main mainImage")}},
        .version = "#version 100",
        .uniforms = transition_uniforms,
        .declared = transition_uniforms,
        .before[STAGE_FRAGMENT] = HOSTS "transition.glsl",
        .after = HOSTS "transition_main.glsl",
        .webgl = true,
    },
    {
        "Shadertoy's cube map",
        "shadertoy vscode",
        {
            {HAS(FRAGMENT, WORD, "mainCubemap"), LACKS_MAIN, HAS(FRAGMENT, CUBE, NULL)},
            {HAS(FRAGMENT, WORD, "mainCubemap"), LACKS_MAIN, LACKS(FRAGMENT, WORD, "mainImage")},
        },
        SHADERTOY,
        .after = HOSTS "main_cubemap.glsl",
        .entry = "mainCubemap",
    },
    {
        "Shadertoy",
        "shadertoy vscode",
        {{HAS(FRAGMENT, WORD, "mainImage"), LACKS_MAIN}},
        SHADERTOY,
        .after = HOSTS "main_image.glsl",
        .entry = "mainImage",
    },
    {
        "Shadertoy, with a main for another host",
        "shadertoy vscode",
        {{HAS(FRAGMENT, WORD, "mainImage")}},
        .declared = dialect_shadertoy_uniforms,
        .performance = true,
    },
    {
        "GLSL, with Shadertoy's uniforms",
        "shadertoy vscode",
        {{HAS(FRAGMENT, WORD, "main"), HAS(FRAGMENT, UNDECLARED, NULL)}},
        SHADERTOY_UNIFORMS,
        .opaque = true,
    },
    {
        "a library",
        "",
        {{LACKS(FRAGMENT, WORD, "main"), HAS(FRAGMENT, CHECK, NULL)}},
        .declared = dialect_shadertoy_uniforms,
        .after = HOSTS "library.glsl",
        .library = true,
        .may_be_es_100 = true,
    },
    {"glslViewer", "glslviewer", SAMPLING(LINEAR, false, REPEAT)}, /* scene/glslviewer/ recognises it */
    {"RetroArch", "retroarch", .version = "#version 120"},         /* its package does the rest */
    {"GLSL", "glsl glslsandbox", {{HAS(FRAGMENT, WORD, "main")}}},
    {0},
};

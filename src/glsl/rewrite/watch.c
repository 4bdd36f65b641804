#include "glsl/rewrite/watch.h"

#include <string.h>

#include "glsl/parse/preprocess.h"
#include "glsl/parse/version.h"

/* ES has atomic counters from 3.10, so an earlier shader is compiled as that. These are the words that it could have
 * used for its own, and that the later versions take. */
static const char since_310[] =
    "buffer shared precise sampler2DMS frexp ldexp bitCount findLSB findMSB bitfieldExtract bitfieldInsert "
    "bitfieldReverse uaddCarry usubBorrow umulExtended imulExtended packUnorm4x8 packSnorm4x8 unpackUnorm4x8 "
    "unpackSnorm4x8 textureGather textureGatherOffset imageSize imageLoad imageStore memoryBarrier barrier";
static const char since_300[] =
    "layout centroid smooth noperspective case uint uvec2 uvec3 uvec4 sample patch common partition active filter "
    "resource coherent restrict readonly writeonly subroutine sinh cosh tanh asinh acosh atanh trunc round roundEven "
    "modf isnan isinf floatBitsToInt floatBitsToUint intBitsToFloat uintBitsToFloat packHalf2x16 unpackHalf2x16 "
    "packUnorm2x16 unpackUnorm2x16 packSnorm2x16 unpackSnorm2x16 outerProduct transpose determinant inverse texture "
    "textureSize textureProj textureLod textureOffset textureGrad textureProjLod textureProjGrad textureLodOffset "
    "texelFetch texelFetchOffset";

/* And what ES 1.00 spells otherwise. */
static const char *const respelt[][2] = {
    {"attribute", "in"},
    {"texture2D", "texture"},
    {"textureCube", "texture"},
    {"texture2DProj", "textureProj"},
    {"texture2DLod", "textureLod"},
    {"textureCubeLod", "textureLod"},
    {"texture2DProjLod", "textureProjLod"},
    {"gl_FragColor", "glshot_fragColor"},
    {"gl_FragData", "glshot_fragData"},
    {"gl_FragDepthEXT", "gl_FragDepth"},
};

struct stage_facts {
    enum shader_stage stage;
    struct version version;
    bool raised, watched;
    bool keeps_main; /* a tessellation control shader's barrier() must stay in it */
    bool in_main;
    long braces;
};

static void add_word(struct buffer *out, struct token word, const struct stage_facts *facts)
{
    bool oldest = facts->version.number == 100;
    for (size_t i = 0; oldest && i < COUNT_OF(respelt); i++) {
        if (token_is(word, respelt[i][0])) {
            buffer_puts(out, respelt[i][1]);
            return;
        }
    }
    if (oldest && token_is(word, "varying")) {
        buffer_puts(out, facts->stage == STAGE_VERTEX ? "out" : "in");
    } else if (facts->raised && token_is(word, "__VERSION__")) {
        buffer_printf(out, "%ld", facts->version.number);
    } else if ((facts->watched && token_is(word, "discard")) || (facts->in_main && token_is(word, "return"))) {
        buffer_printf(out, "if (glshot_noteLoops()) {} else %.*s", (int)word.length, word.text);
    } else {
        if ((facts->watched && !facts->keeps_main && token_is(word, "main")) ||
            (facts->raised && token_is_any(word, since_310)) || (oldest && token_is_any(word, since_300)))
            buffer_puts(out, GLSL_RENAMED);
        buffer_append(out, word.text, word.length);
    }
}

static void add_code(struct buffer *out, const char *from, const char *end, struct stage_facts *facts)
{
    struct tokenizer tokenizer = {.at = from};
    struct token previous = {0};
    for (struct token token; (token = token_next(&tokenizer)).kind && token.text < end; previous = token) {
        /* `shared` is a layout in every version. */
        bool is_layout = token_is(token, "shared") && token_is(previous, "(") && facts->version.number == 300;
        facts->in_main |= facts->keeps_main && token_is(token, "main");
        facts->braces += token_is(token, "{") - token_is(token, "}");
        bool ends_main = facts->in_main && !facts->braces && token_is(token, "}");
        facts->in_main &= facts->braces || !token_is_any(token, "} ;");
        if ((token.kind != TOKEN_WORD && !ends_main) || is_layout)
            continue;
        buffer_append(out, from, (size_t)(token.text - from));
        buffer_puts(out, ends_main ? "glshot_noteLoops(); " : "");
        add_word(out, token, facts);
        from = tokenizer.at;
    }
    buffer_append(out, from, (size_t)(end - from));
}

static const char *rewrite(const char *text, struct stage_facts *facts, struct arena *arena)
{
    const char *precision = embedded_text("shaders/glshot/precision.glsl");
    /* That file's place is the first at which a declaration may stand. */
    const char *rest = strchr(text, '\n'),
               *declarations = strstr(rest, arena_strndup(arena, precision, strcspn(precision, "\n")));
    struct buffer out = {0};
    if (facts->raised)
        buffer_puts(&out, "#version 310 es");
    else
        buffer_append(&out, text, (size_t)(rest - text));
    if (facts->watched && facts->version.desktop)
        buffer_puts(&out, "\n#extension GL_ARB_shader_atomic_counters : enable"
                          "\n#extension GL_ARB_shading_language_420pack : enable");
    add_code(&out, rest, declarations, facts);
    if (facts->version.number == 100 && facts->stage == STAGE_FRAGMENT)
        buffer_printf(&out, "#define GLSHOT_FRAG_COLOR %d\n", !token_find(preprocess(text, arena).text, "gl_FragData"));
    if (facts->keeps_main)
        buffer_puts(&out, "#define GLSHOT_KEEPS_MAIN\n");
    if (facts->watched)
        buffer_puts(&out, embedded_text("shaders/glshot/watch_loops.glsl"));
    add_code(&out, declarations, declarations + strlen(declarations), facts);
    return arena_adopt(arena, buffer_take(&out));
}

void watch_loops(const struct glsl_program *program, const char *texts[STAGE_COUNT], struct arena *arena)
{
    for (enum shader_stage stage = 0; stage < STAGE_COUNT; stage++) {
        if (!program->texts[stage])
            continue;
        struct version version = version_parse(program->texts[stage]);
        struct stage_facts facts = {stage, version, !version.desktop && version.number < 310,
                                    program->long_stages >> stage & 1 ||
                                        (version.number == 100 && stage == STAGE_FRAGMENT)};
        facts.keeps_main = facts.watched && stage == STAGE_TESS_CONTROL && token_find(program->texts[stage], "barrier");
        texts[stage] = rewrite(program->texts[stage], &facts, arena);
    }
}

#include "scene/glslviewer/shader.h"

#include <stdlib.h>
#include <string.h>

#include "glsl/parse/include.h"

static bool declares_any(const struct viewer_shader *shader, const char *names)
{
    for (size_t i = 0; i < shader->whole.declaration_count; i++) {
        const struct declaration *declaration = &shader->whole.declarations[i];
        if (token_is_any(declaration->name, names) && !token_is(declaration->storage, "const"))
            return true;
    }
    return false;
}

static void find_numbered(struct viewer_shader *shader, struct arena *names)
{
    enum { MOST_OF_A_KIND = 32 };
    static const struct viewer_numbered kinds[] = {
        {VIEWER_BUFFER, "u_buffer", "BUFFER_"},
        {VIEWER_DOUBLE_BUFFER, "u_doubleBuffer", "DOUBLE_BUFFER_"},
        {VIEWER_PYRAMID, "u_pyramid", "PYRAMID_"},
        {VIEWER_FLOOD, "u_flood", "FLOOD_"},
        {VIEWER_SCENE_BUFFER, "u_sceneBuffer", "SCENE_BUFFER_"},
    };
    for (const struct viewer_numbered *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++) {
        for (int i = 0; i < MOST_OF_A_KIND; i++) {
            const char *sampler = text_format(&shader->arena, "%s%d", kind->sampler, i);
            const char *macro = text_format(&shader->arena, "%s%d", kind->macro, i);
            if (viewer_shader_declares(shader, sampler) && outline_has(&shader->whole, macro, WORD_ANYWHERE))
                *ARRAY_PUSH(shader->numbered, shader->numbered_count) =
                    (struct viewer_numbered){kind->kind, arena_strdup(names, sampler), arena_strdup(names, macro)};
        }
    }
}

/* The one place that decides whether a shader is for glslViewer. Macros count only in its own files, since LYGIA tests
 * for glslViewer's under any host. */
static enum viewer_match recognise(const struct viewer_shader *shader, const struct setup_object *given)
{
    static const char only_its[] =
        "u_scene u_sceneDepth u_sceneNormal u_scenePosition u_lightShadowMap v_lightCoord u_cameraNearClip "
        "u_cameraFarClip u_cameraDistance u_cameraExposure u_cameraEv100 u_iblLuminance u_SH u_view2d";
    static const char macros[] = "GLSLVIEWER MODEL_VERTEX_COLOR MODEL_VERTEX_NORMAL MODEL_VERTEX_TEXCOORD "
                                 "LIGHT_SHADOWMAP SCENE_CUBEMAP SCENE_SH_ARRAY PLATFORM_RPI PLATFORM_LINUX";
    static const char usual[] = "u_resolution u_time u_tex0 u_camera u_light";
    static const char shared[] = "u_lightColor u_lightIntensity u_lightFalloff u_lightMatrix u_cubeMap "
                                 "u_inverseViewMatrix u_inverseProjectionMatrix";
    const char *host = given->object->shader.host;
    if (host || given->object->part)
        return host && text_equal(host, "glslviewer") ? VIEWER_CERTAIN : VIEWER_NONE;
    if (shader->numbered_count)
        return VIEWER_CERTAIN;
    if (outline_has(&shader->whole, "mainImage", WORD_VOID_FUNCTION) || (given->dialect && given->dialect->exclusive))
        return VIEWER_NONE;
    if (declares_any(shader, only_its) || outline_has_any(&shader->own, macros))
        return VIEWER_CERTAIN;
    return declares_any(shader, usual) ? VIEWER_LIKELY : declares_any(shader, shared) ? VIEWER_UNIFORMS : VIEWER_NONE;
}

void viewer_shader_read(struct viewer_shader *shader, const struct setup_object *given, struct inputs *inputs,
                        struct arena *names)
{
    const struct shader *files = &given->object->shader;
    const char *fragment = files->stages[STAGE_FRAGMENT], *vertex = files->stages[STAGE_VERTEX];
    struct arena *arena = &shader->arena;
    struct include_request request = {{files->common, fragment, vertex},
                                      .folders = entries_as_names(&given->view.include, arena),
                                      .inputs = inputs,
                                      .arena = arena,
                                      .lenient = true};
    struct error found_again_when_compiled;
    const struct buffer *text =
        include_expand(&request, &shader->source, &found_again_when_compiled)
            ? inputs_read_text(inputs, fragment, INCLUDE_MAX_SIZE, NOWHERE, &found_again_when_compiled)
            : NULL;
    if (!text)
        return;
    struct source own = {0};
    for (size_t i = 0; i < shader->source.count; i++) {
        const char *file = shader->source.lines[i].place.file;
        if (file && (text_equal(file, fragment) || (vertex && text_equal(file, vertex))))
            source_copy_lines(&own, &shader->source, i, i + 1);
    }
    shader->text = buffer_text(text);
    outline_init(&shader->whole, source_join(&shader->source, arena));
    outline_init(&shader->own, source_join(&own, arena));
    source_finish(&own);
    find_numbered(shader, names);
    shader->match = recognise(shader, given);
}

void viewer_shader_finish(struct viewer_shader *shader)
{
    free(shader->numbered);
    outline_finish(&shader->own);
    outline_finish(&shader->whole);
    source_finish(&shader->source);
    arena_finish(&shader->arena);
}

bool viewer_shader_declares(const struct viewer_shader *shader, const char *uniform)
{
    return outline_has(&shader->whole, uniform, WORD_IN_UNIFORM);
}

/* The first word after #ifdef, #ifndef, `#if defined` or `#elif defined`, which is where glslViewer looks. */
static struct token tested_macro(const char *line)
{
    struct tokenizer tokenizer = {.at = line};
    if (token_next(&tokenizer).kind != TOKEN_DIRECTIVE)
        return (struct token){0};
    if (token_take(&tokenizer, "ifdef") || token_take(&tokenizer, "ifndef"))
        return token_next(&tokenizer);
    if (!(token_take(&tokenizer, "if") || token_take(&tokenizer, "elif")) || !token_take(&tokenizer, "defined"))
        return (struct token){0};
    token_take(&tokenizer, "(");
    return token_next(&tokenizer);
}

const struct source_line *viewer_shader_tests(const struct viewer_shader *shader, const char *macro)
{
    if (!outline_has(&shader->whole, macro, WORD_ANYWHERE) || outline_has(&shader->whole, macro, WORD_MACRO))
        return NULL;
    for (size_t i = 0; i < shader->source.count; i++) {
        struct token word = tested_macro(shader->source.lines[i].text);
        if (word.kind == TOKEN_WORD && token_is(word, macro))
            return &shader->source.lines[i];
    }
    return NULL;
}

struct viewer_size viewer_shader_size(const struct viewer_shader *shader, const char *sampler)
{
    const char *name = token_find(shader->text, sampler);
    struct tokenizer tokenizer = {.at = name ? name : ""};
    token_next(&tokenizer);
    struct token comment = token_take(&tokenizer, ";") ? token_next_or_comment(&tokenizer) : (struct token){0};
    if (comment.kind != TOKEN_COMMENT || comment.line > 0)
        return (struct viewer_size){.scale = 1};
    struct arena arena = {0};
    char *end, *text = arena_strndup(&arena, comment.text + 2, comment.length - 2);
    long width = strtol(text, &end, 10), height = *end == 'x' ? strtol(end + 1, NULL, 10) : 0;
    double scale = strtod(text, NULL);
    arena_finish(&arena);
    if (width > 0 && height > 0 && width <= IMAGE_MAX_SIDE && height <= IMAGE_MAX_SIDE)
        return (struct viewer_size){{(int)width, (int)height}, 1};
    return (struct viewer_size){.scale = scale >= 0.001 && scale <= 16 ? scale : 1};
}

/* From a driver's words about a shader back to the user's own files. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "glsl/analyse/guess.h"
#include "glsl/glsl.h"
#include "glsl/rewrite/library.h"
#include "glsl/rewrite/varying.h"

static const struct source_line *find_line(const struct glsl_program *program, const char *word, const char **at)
{
    /* The fragment shader first, since its inputs are what the linker most often misses. */
    for (int stage = STAGE_COUNT - 1; stage >= 0; stage--) {
        const struct source *source = &program->sources[stage];
        for (size_t i = 0; i < source->count; i++)
            if (source->lines[i].place.file && (*at = token_find(source->lines[i].text, word)))
                return &source->lines[i];
    }
    return NULL;
}

struct place glsl_find(const struct glsl_program *program, const char *word)
{
    const char *at;
    const struct source_line *line = find_line(program, word, &at);
    return line ? (struct place){line->place.file, line->place.line, source_column(line, (size_t)(at - line->text))}
                : NOWHERE;
}

bool glsl_has_initialiser(const struct glsl_program *program, const char *name)
{
    const char *at;
    const struct source_line *line = find_line(program, name, &at);
    if (!line || !token_find(line->text, "uniform"))
        return false;
    struct tokenizer tokenizer = {.at = at};
    struct token token = token_next(&tokenizer);
    while (token.kind && !token_is_any(token, "= , ;"))
        token = token_next(&tokenizer);
    return token_is(token, "=");
}

struct complaint {
    long line, column;
    const char *message;
};

/* Mesa writes "0:12(5): error: ...", NVIDIA "0(12) : error C1008: ...", and others "ERROR: 0:12: ...". */
static struct complaint parse_complaint(const char *text)
{
    struct complaint complaint = {0};
    text += text_starts_with(text, "ERROR: ") ? strlen("ERROR: ") : 0;
    if (text[0] == '0' && (text[1] == ':' || text[1] == '(')) {
        char *rest;
        complaint.line = strtol(text + 2, &rest, 10);
        if (*rest == '(')
            complaint.column = strtol(rest + 1, &rest, 10);
        text = rest + strspn(rest, "): ");
    }
    text += text_starts_with(text, "preprocessor ") ? strlen("preprocessor ") : 0;
    complaint.message = text + (text_starts_with(text, "error: ") ? strlen("error: ") : 0);
    return complaint;
}

/* Mesa counts columns after shrinking each run of spaces to one. */
static int true_column(const struct source_line *own, long shrunk)
{
    const char *line = own->text;
    size_t at = 0;
    for (; shrunk > 1 && line[at]; shrunk--)
        at += isspace((unsigned char)line[at]) ? strspn(line + at, " \t\f\v") : 1;
    return shrunk > 0 ? source_column(own, at + strspn(line + at, " \t")) : 0;
}

static struct place place_of(const struct glsl_program *program, enum shader_stage stage, struct complaint complaint,
                             struct arena *arena)
{
    if (stage < STAGE_COUNT && complaint.line > 0) {
        const struct source *source = &program->sources[stage];
        size_t index = (size_t)complaint.line <= source->count ? (size_t)complaint.line - 1 : source->count - 1;
        /* Trouble in a line that glshot added comes from the user's last one before it, such as a missing brace. */
        size_t own = index;
        while (own > 0 &&
               (!source->lines[own].place.file || !source->lines[own].text[strspn(source->lines[own].text, " \t")]))
            own--;
        struct place place = source->lines[own].place;
        place.column = own == index ? true_column(&source->lines[own], complaint.column) : 0;
        if (place.file && (own > 0 || index == 0))
            return place;
    }
    const char *quote = strpbrk(complaint.message, "`'\"");
    struct place named = NOWHERE;
    if (quote)
        named = glsl_find(program, arena_strndup(arena, quote + 1, strcspn(quote + 1, "'\"[(. ")));
    return named.file ? named : IN_FILE(program->path);
}

static void show_line(struct inputs *inputs, struct place place, struct arena *arena, struct error *err)
{
    enum { WIDEST = 200 };
    struct error ignored;
    const struct buffer *file =
        place.line ? inputs_read_text(inputs, place.file, INCLUDE_MAX_SIZE, NOWHERE, &ignored) : NULL;
    if (!file)
        return;
    int length;
    const char *line = text_line(buffer_text(file), place.line, &length);
    error_add_detail(err, "%4d | %.*s", place.line, length < WIDEST ? length : WIDEST, line);
    if (place.column < 1 || place.column > length || place.column > WIDEST)
        return;
    char *indent = arena_strndup(arena, line, (size_t)place.column - 1);
    for (char *c = indent; *c; c++)
        *c = *c == '\t' ? '\t' : ' ';
    error_add_detail(err, "     | %s^", indent);
}

static bool is_vertex_shader(const struct glsl_program *program)
{
    const char *text = program->texts[STAGE_FRAGMENT];
    return text && token_find(text, "gl_Position") && !strcasestr(text, "FragColor");
}

static void add_advice(const struct glsl_program *program, struct arena *arena, struct error *err)
{
    const char *unfed = strstr(err->message, VARYING_UNFED);
    if (unfed) {
        unfed += strlen(VARYING_UNFED);
        const char *name = arena_strndup(arena, unfed, strcspn(unfed, "'\"` ")), *guess = guess_attribute_loosely(name);
        const char *meant = (guess ? guess : ATTRIBUTE_COLOR) + strlen("a_");
        snprintf(err->message, sizeof err->message, "no vertex shader feeds the input `%s`", name);
        error_hint(err,
                   "give a vertex shader that writes it; or, with none, --bind %s=v_%s or a scene's `bind: {%s: v_%s}`",
                   name, meant, name, meant);
    } else if (strstr(err->message, LIBRARY_UNCHECKED)) {
        *err = (struct error){0};
        error_at(err, program->code, "all of this file's code is behind #if, so none of it was checked");
        error_hint(err,
                   "define what its conditions ask for with -D NAME, or check a shader that does so and includes it");
    } else if (strstr(err->message, "Redefinition of macro")) {
        error_hint(err, "to set this macro from outside, put the shader's own #define under #ifndef");
    } else if (strstr(err->message, "v_") && glsl_find(program, "MODEL_VERTEX_NORMAL").file &&
               token_find(program->texts[STAGE_FRAGMENT], "GLSHOT_FULLSCREEN")) {
        error_hint(err, "this shader is written for a model: give it one with --mesh sphere, or --mesh FILE");
    } else if (is_vertex_shader(program)) {
        error_hint(err, "if this is a vertex shader, name its fragment shader, and it is used with that");
    } else if (glsl_find(program, "glslify").file) {
        error_hint(err, "glshot does not follow `#pragma glslify`: run glslify on the shader first");
    } else if (program->dialect->cube_channels && strstr(err->message, "(sampler2D, vec3")) {
        error_hint(err, "a channel is a cube map if a scene file gives it `{cube: [...]}`, or the shader declares it a "
                        "samplerCube");
    } else if (program->guessed_version) {
        error_hint(err,
                   "the shader has no #version, and compiles as no version that was tried; this is for `%s`, and "
                   "--glsl chooses another",
                   program->guessed_version);
    }
}

bool glsl_explain(const struct glsl_program *program, enum shader_stage stage, const char *log, struct inputs *inputs,
                  struct error *err)
{
    enum { MOST_SHOWN = 5 };
    const char *deferred = stage < STAGE_COUNT ? strstr(log, INCLUDE_DEFERRED) : NULL;
    size_t index = deferred ? strtoul(deferred + strlen(INCLUDE_DEFERRED), NULL, 10) : 0;
    if (deferred && index < program->sources[stage].deferred_count) {
        *err = program->sources[stage].deferred[index];
        return false;
    }
    struct arena arena = {0};
    error_at(err, IN_FILE(program->path), "the driver refuses the shader: %s", log);
    char *rest = arena_strdup(&arena, log);
    struct place last = NOWHERE;
    int shown = 0;
    for (const char *text; shown < MOST_SHOWN && (text = strsep(&rest, "\n"));) {
        if (!strcasestr(text, "error"))
            continue;
        struct complaint complaint = parse_complaint(text);
        struct place place = place_of(program, stage, complaint, &arena);
        /* More on the same line only follow from the first. An unfed input is explained only as the first. */
        if (shown && ((place.file == last.file && place.line == last.line) || strstr(text, VARYING_UNFED)))
            continue;
        if (shown++ == 0)
            error_at(err, place, "%s%s", stage == STAGE_COUNT ? "cannot link: " : "", complaint.message);
        else
            error_add_detail(err, "%s:%d: %s", place.file, place.line, complaint.message);
        show_line(inputs, place, &arena, err);
        last = place;
    }
    add_advice(program, &arena, err);
    arena_finish(&arena);
    return false;
}

#include "glsl/dialect.h"

#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "glsl/parse/version.h"

/* With no uses, whether any is undeclared. */
static bool has_any(const struct outline *outline, const char *words, unsigned uses)
{
    enum { LONGEST = 64 };
    struct tokenizer tokenizer = {.at = words};
    for (struct token token; (token = token_next(&tokenizer)).kind;) {
        char word[LONGEST];
        snprintf(word, sizeof word, "%.*s", (int)token.length, token.text);
        if (uses ? outline_has(outline, word, uses) : outline_lacks(outline, word))
            return true;
    }
    return false;
}

static bool counts_on(const struct outline *outline, const struct dialect_uniform *uniform)
{
    while (uniform->name && !outline_lacks(outline, uniform->name))
        uniform++;
    return uniform->name;
}

static bool has_input(const struct outline *outline, const struct sign *sign)
{
    const char *storage = sign->stage == STAGE_VERTEX ? "in attribute" : "in varying";
    for (size_t i = 0; i < outline->declaration_count; i++) {
        const struct declaration *input = &outline->declarations[i];
        if (token_is_any(input->storage, storage) &&
            token_is_any(input->name, sign->words) == (sign->kind == SIGN_INPUT))
            return true;
    }
    return false;
}

static bool shows(const struct sign *sign, const struct dialect *dialect, const struct dialect_text *text,
                  const struct glsl_request *request)
{
    const struct outline *outline = sign->stage == STAGE_VERTEX ? &text->vertex : &text->fragment;
    switch (sign->kind) {
    case SIGN_WORD:
        return has_any(outline, sign->words, WORD_ANYWHERE);
    case SIGN_FUNCTION:
        return has_any(outline, sign->words, WORD_VOID_FUNCTION);
    case SIGN_DECLARED:
        return has_any(outline, sign->words, WORD_DECLARED);
    case SIGN_UNDECLARED:
        return sign->words ? has_any(outline, sign->words, 0) : counts_on(outline, dialect->declared);
    case SIGN_UNIFORM:
        return has_any(outline, sign->words, WORD_IN_UNIFORM);
    case SIGN_INPUT:
    case SIGN_OTHER_INPUT:
        return has_input(outline, sign);
    case SIGN_STAGE:
        return request->shader.stages[sign->stage];
    case SIGN_VERSION:
        return text->version;
    case SIGN_DESKTOP:
        return text->version && version_parse(text->version).desktop;
    case SIGN_STRETCH:
        return text->quad.span != QUAD_CLIP;
    case SIGN_FULLSCREEN:
        return request->mesh_kind == MESH_FULLSCREEN;
    case SIGN_CUBE:
        return request->cube;
    case SIGN_CHECK:
        return glsl_names_find(&request->defines, GLSL_CHECK_MACRO);
    case SIGN_END:
        break;
    }
    return false;
}

static bool fits(const struct dialect *dialect, const struct dialect_text *text, const struct glsl_request *request)
{
    for (int way = 0; way < DIALECT_MAX_WAYS && dialect->signs[way]->kind; way++) {
        bool all = true;
        for (const struct sign *sign = dialect->signs[way]; all && sign < dialect->signs[way] + DIALECT_MAX_SIGNS;
             sign++)
            all = !sign->kind || shows(sign, dialect, text, request) != sign->absent;
        if (all)
            return true;
    }
    return false;
}

static bool is_of_host(const struct dialect *dialect, const char *host)
{
    return token_is_any((struct token){TOKEN_WORD, .text = host, .length = strlen(host)}, dialect->hosts);
}

const struct dialect *dialect_of_host(const char *host)
{
    const struct dialect *dialect = dialects;
    while (dialect->name && !is_of_host(dialect, host))
        dialect++;
    return dialect->name && *host ? dialect : NULL;
}

char *dialect_host_names(struct arena *arena)
{
    struct buffer names = {0};
    for (const struct dialect *dialect = dialects; dialect->name; dialect++) {
        char *rest = arena_strdup(arena, dialect->hosts);
        for (const char *host; (host = strsep(&rest, " "));)
            if (dialect_of_host(host) == dialect)
                buffer_printf(&names, "%s%s", names.size ? "|" : "", host);
    }
    return arena_adopt(arena, buffer_take(&names));
}

bool dialect_is_transition(const struct outline *fragment)
{
    return fits(dialect_of_host("gl-transitions"), &(struct dialect_text){.fragment = *fragment},
                &(struct glsl_request){0});
}

/* The first of the host's that fits, or else its last. */
static const struct dialect *choose_for_host(const struct dialect_text *text, const struct glsl_request *request)
{
    const struct dialect *chosen = NULL;
    for (const struct dialect *dialect = dialects; dialect->name; dialect++) {
        chosen = is_of_host(dialect, request->shader.host) ? dialect : chosen;
        if (chosen == dialect && fits(dialect, text, request))
            break;
    }
    return chosen;
}

const struct dialect *dialect_recognise(const struct dialect_text *text, const struct glsl_request *request,
                                        struct error *err)
{
    struct place place = {request->shader.stages[shader_main_stage(&request->shader)], 1, 0};
    const struct dialect *first = dialects;
    while (first->name && !fits(first, text, request))
        first++;
    if (!first->name) {
        error_at(err, place, "this shader has neither `main` nor `mainImage`");
        error_hint(err, "if it is a library, draw the shader that includes it, or try it with `glshot check`");
        return NULL;
    }
    if (request->shader.host && !first->library)
        return choose_for_host(text, request);
    for (const struct dialect *other = first + 1; first->exclusive && other->name; other++) {
        if (other->exclusive && fits(other, text, request)) {
            error_at(err, place, "this shader may be for %s or for %s, which would draw it differently", first->name,
                     other->name);
            error_hint(err, "give --host %s or --host %s, or the key `host`", first->hosts, other->hosts);
            return NULL;
        }
    }
    return first;
}

const struct dialect_uniform *dialect_find_uniform(const struct dialect *dialect, const char *name)
{
    const struct dialect_uniform *uniform = dialect ? dialect->uniforms : dialect_shadertoy_uniforms;
    for (; uniform && uniform->name; uniform++)
        if (text_equal(uniform->name, name))
            return uniform;
    return NULL;
}

const char *dialect_find_input(const struct dialect *dialect, const char *name)
{
    for (const struct dialect_input *input = dialect->inputs; input && input->name; input++)
        if (text_equal(input->name, name))
            return input->builtin;
    return NULL;
}

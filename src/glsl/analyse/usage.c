/* How a program's code uses its uniforms. */
#include <math.h>
#include <string.h>

#include "glsl/glsl.h"
#include "glsl/parse/expression.h"
#include "glsl/parse/preprocess.h"

bool glsl_only_fetches(const struct glsl_program *program, const char *name)
{
    struct arena arena = {0};
    bool only = true;
    for (int stage = 0; only && stage < STAGE_COUNT; stage++) {
        struct tokenizer tokenizer = {.at =
                                          program->texts[stage] ? preprocess(program->texts[stage], &arena).text : ""};
        bool in_uniform = false;
        for (struct token token, last = {0}, function = {0}; (token = token_next(&tokenizer)).kind;
             function = last, last = token) {
            in_uniform = token_is(token, "uniform") || (in_uniform && !token_is(token, ";"));
            only &= !token_is(token, name) || in_uniform ||
                    token_is_any(function, "texelFetch texelFetchOffset textureSize");
        }
    }
    arena_finish(&arena);
    return only && !strchr(name, '.');
}

/* From after the name. */
static bool may_index(struct tokenizer tokenizer, int element)
{
    if (element < 0 || !token_take(&tokenizer, "["))
        return true;
    double index = expression_read(&tokenizer, &(struct expression_scope){0});
    return index != floor(index) || index == element || !token_take(&tokenizer, "]");
}

/* A function must be declared before it is called, so prototypes aside, one reading finds all that lead to the uniform.
 * `readers` holds their names. Returns whether it has grown. */
static bool find_readers(const char *code, const char *name, int element, struct map *readers)
{
    struct tokenizer tokenizer = {.at = code};
    struct token function = {0}, last = {0}, main = token_first("main");
    bool grown = false, assigns = false;
    for (long open = 0; token_peek(&tokenizer).kind;) {
        struct token token = token_next(&tokenizer);
        function = !open && token_is(token, "(") ? last : function;
        assigns = (assigns || (!open && token_is(token, "="))) && !token_is(token, ";");
        open += token_is(token, "(") + token_is(token, "{") - token_is(token, ")") - token_is(token, "}");
        last = token;
        if (token.kind != TOKEN_WORD || (!open && !assigns) ||
            !(token_is(token, name) ? may_index(tokenizer, element)
                                    : map_get(readers, token.text, token.length) != NULL))
            continue;
        struct token reader = assigns || !function.kind ? main : function;
        void **slot = map_slot(readers, reader.text, reader.length);
        grown |= !*slot;
        *slot = readers;
    }
    return grown;
}

bool glsl_may_read(const struct glsl_program *program, const char *name, int element)
{
    enum { MOST_READINGS = 8 };
    struct arena arena = {0};
    bool may = strpbrk(name, ".[") != NULL;
    for (int stage = 0; !may && stage < STAGE_COUNT; stage++) {
        struct preprocessed code = preprocess(program->texts[stage] ? program->texts[stage] : "", &arena);
        struct map readers = {0};
        int readings = 0;
        while (readings < MOST_READINGS && find_readers(code.text, name, element, &readers))
            readings++;
        may = !code.exact || readings == MOST_READINGS || map_get(&readers, "main", strlen("main"));
        map_finish(&readers, NULL);
    }
    arena_finish(&arena);
    return may;
}

/* From after the block's opening brace. Its members' names, and its instance's, are what code calls it by. */
static bool may_use_members(const struct glsl_program *program, struct tokenizer tokenizer, struct arena *arena)
{
    enum { MOST_NAMES = 64 };
    int names = 0;
    for (bool closed = false, ended = false; !ended;) {
        struct token token = token_next(&tokenizer), next = token_peek(&tokenizer);
        if (!token.kind ||
            (token.kind == TOKEN_WORD && strchr(";,[", *next.text) &&
             (++names > MOST_NAMES || glsl_may_read(program, arena_strndup(arena, token.text, token.length), -1))))
            return true;
        closed |= token_is(token, "}");
        ended = closed && token_is(token, ";");
    }
    return false;
}

bool glsl_may_use_block(const struct glsl_program *program, const char *block)
{
    struct arena arena = {0};
    bool found = false, may = false;
    for (int stage = 0; !may && stage < STAGE_COUNT; stage++) {
        struct tokenizer tokenizer = {.at =
                                          preprocess(program->texts[stage] ? program->texts[stage] : "", &arena).text};
        for (struct token token; (token = token_next(&tokenizer)).kind;) {
            if (token_is(token, block) && token_take(&tokenizer, "{")) {
                found = true;
                may = may_use_members(program, tokenizer, &arena);
                break;
            }
        }
    }
    arena_finish(&arena);
    return may || !found;
}

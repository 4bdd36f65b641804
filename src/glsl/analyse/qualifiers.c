#include "glsl/analyse/qualifiers.h"

#include <string.h>

#include "glsl/parse/branches.h"

/* What has been seen since the last declaration ended. */
struct reading {
    struct qualifiers qualifiers;
    bool has_storage;
};

static const struct reading nothing = {.qualifiers.format = FORMAT_COUNT};

static void take_word(struct reading *seen, struct token word, const char *storage)
{
    seen->has_storage |= token_is(word, storage);
    seen->qualifiers.readonly |= token_is(word, "readonly");
    seen->qualifiers.writeonly |= token_is(word, "writeonly");
    for (enum pixel_format format = 0; format < FORMAT_COUNT; format++)
        if (token_is(word, format_facts[format].name))
            seen->qualifiers.format = format;
}

/* Takes the word, and those of any macro of that name. */
static void take_expanded(struct reading *seen, struct token word, const char *storage, const char *text)
{
    take_word(seen, word, storage);
    struct tokenizer tokenizer = {.at = text};
    for (struct token token; (token = token_next(&tokenizer)).kind && token.text < word.text;)
        if (token.kind == TOKEN_DIRECTIVE && token_take(&tokenizer, "define") &&
            token_equal(token_next(&tokenizer), word))
            while (token_peek(&tokenizer).in_directive && token_peek(&tokenizer).kind != TOKEN_DIRECTIVE)
                take_word(seen, token_next(&tokenizer), storage);
}

static struct reading read_up_to(struct tokenizer tokenizer, struct token name, const char *storage, const char *text)
{
    struct reading seen = nothing;
    for (struct token token; (token = token_next(&tokenizer)).kind && token.text < name.text;)
        if (token.kind == TOKEN_WORD && !token.in_directive)
            take_expanded(&seen, token, storage, text);
    return seen;
}

/* Whether every mention of the name, but for one that declares it, is as the image of this function or of imageSize. */
static bool is_only_for(const char *text, const char *name, const char *function)
{
    struct tokenizer tokenizer = {.at = text};
    struct token before[2] = {0};
    int others = 0;
    for (struct token token; (token = token_next(&tokenizer)).kind; before[0] = before[1], before[1] = token)
        others += token_is(token, name) &&
                  !(token_is(before[1], "(") && (token_is(before[0], function) || token_is(before[0], "imageSize")));
    return others == 1;
}

struct qualifiers qualifiers_find(const struct glsl_program *program, const char *storage, const char *name)
{
    struct arena arena = {0};
    struct qualifiers all = nothing.qualifiers;
    size_t count = 0;
    name = arena_strndup(&arena, name, strcspn(name, "["));
    for (int stage = 0; stage < STAGE_COUNT; stage++) {
        const char *text = program->texts[stage] ? branches_keep(program->texts[stage], BRANCHES_POSSIBLE, &arena) : "";
        struct tokenizer tokenizer = {.at = text}, start = tokenizer;
        int depth = 0;
        for (struct token token; (token = token_next(&tokenizer)).kind;) {
            if (token.in_directive)
                continue;
            depth += token_is(token, "{") - token_is(token, "}");
            if (token_is(token, ";") || token_is(token, "}"))
                start = tokenizer;
            struct reading seen = !depth && token_is(token, name) ? read_up_to(start, token, storage, text) : nothing;
            if (!seen.has_storage)
                continue;
            if (text_equal(storage, "uniform")) {
                seen.qualifiers.readonly |= is_only_for(text, name, "imageLoad");
                seen.qualifiers.writeonly |= is_only_for(text, name, "imageStore");
            }
            all = count++ ? all : seen.qualifiers;
            all.readonly &= seen.qualifiers.readonly;
            all.writeonly &= seen.qualifiers.writeonly;
            all.format = all.format == seen.qualifiers.format ? all.format : FORMAT_COUNT;
        }
    }
    arena_finish(&arena);
    return all;
}

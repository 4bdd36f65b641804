#include "glsl/rewrite/directives.h"

#include <string.h>

#include "base/text.h"
#include "glsl/parse/token.h"

bool directives_is_hosted(const char *line)
{
    static const char names[] = "iUniform iKeyboard iVertex iFirstPersonControls StrictCompatibility";
    struct tokenizer tokenizer = {.at = line};
    if (token_next(&tokenizer).kind != TOKEN_DIRECTIVE)
        return false;
    struct token name = token_next(&tokenizer);
    return text_starts_with(name.text, "iChannel") || token_is_any(name, names);
}

void directives_drop_hosted(struct source *source, struct arena *arena)
{
    for (size_t i = 0; i < source->count; i++) {
        struct source_line *line = &source->lines[i];
        const char *pragma = token_directive(line->text, "pragma");
        const char *label = pragma && token_is(token_first(pragma), "parameter") ? strchr(pragma, '"') : NULL;
        if (label) /* RetroArch's. GLSL has no quotes. */
            line->text = arena_strndup(arena, line->text, (size_t)(label - line->text));
        if (!directives_is_hosted(line->text))
            continue;
        const char *uniform = token_directive(line->text, "iUniform");
        line->text = "";
        if (!uniform)
            continue;
        struct tokenizer tokenizer = {.at = uniform};
        struct token type = token_next(&tokenizer), name = token_next(&tokenizer);
        type = token_is(type, "color3") ? token_first("vec3") : type;
        line->text =
            text_format(arena, "uniform   %.*s %.*s;", (int)type.length, type.text, (int)name.length, name.text);
    }
}

/* Whether line `index` is a directive, or goes on from one. `before` is the same for the line before. */
static bool in_directive(const struct source *source, size_t index, bool before)
{
    if (index > 0 && text_ends_with(source->lines[index - 1].text, "\\"))
        return before;
    return token_first(source->lines[index].text).kind == TOKEN_DIRECTIVE;
}

bool directives_lift_extensions(struct source *source, struct source *head, struct arena *arena)
{
    bool directive = false, has_code = false;
    for (size_t i = 0; i < source->preamble; i++) {
        directive = in_directive(source, i, directive);
        has_code |= !directive && token_first(source->lines[i].text).kind;
    }
    if (!has_code)
        return false;
    struct source undoing = {0};
    for (size_t i = 0; i < source->preamble; i++) {
        const char *text = source->lines[i].text, *defined = token_directive(text, "define");
        directive = in_directive(source, i, directive);
        if (directive && !token_directive(text, "pragma"))
            source_copy_lines(head, source, i, i + 1);
        if (defined && !text_starts_with(defined, "GL_"))
            source_add_line(&undoing, text_format(arena, "#undef %.*s", (int)token_first(defined).length, defined),
                            NOWHERE);
        if (token_directive(text, "extension"))
            source->lines[i].text = "";
    }
    source_copy_lines(head, &undoing, 0, undoing.count);
    source_finish(&undoing);
    source->preamble = 0;
    return true;
}

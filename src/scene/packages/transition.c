/* gl-transitions: a function `transition` of two images, with each uniform's default in a comment. */

#include "glsl/dialect.h"
#include "glsl/parse/expression.h"
#include "scene/packages/package.h"

static bool recognise(const struct package *package)
{
    return dialect_is_transition(&package->outline);
}

/* Returns whether the comment is `= VALUE`. */
static bool read_default(struct package *package, struct token comment, struct token type, struct token name)
{
    size_t closer = comment.text[1] == '*' && comment.length >= 4 ? 2 : 0;
    struct tokenizer tokenizer = {.at = arena_strndup(package->arena, comment.text + 2, comment.length - 2 - closer)};
    double values[EXPRESSION_MAX_VALUES];
    size_t count = token_take(&tokenizer, "=") ? expression_read_values(&tokenizer, values) : 0;
    if (count)
        package_add_default(package, arena_strndup(package->arena, name.text, name.length),
                            (struct place){package->path, (int)name.line + 1}, values, count, package_type_size(type));
    return count > 0;
}

/* From after `uniform`. A comment after a name is for that name, and one after the semicolon for all the others. */
static void read_uniforms(struct package *package, struct tokenizer *tokenizer)
{
    enum { MOST_NAMES = 16 };
    struct token type, token, names[MOST_NAMES];
    size_t count = 0;
    do
        type = token_next(tokenizer);
    while (token_is_any(type, "lowp mediump highp"));
    while ((token = token_next_or_comment(tokenizer)).kind && !token_is(token, ";")) {
        if (token_is_any(token, "[ {"))
            return;
        if (token.kind == TOKEN_WORD && count < MOST_NAMES)
            names[count++] = token;
        else if (token.kind == TOKEN_COMMENT && count)
            count -= read_default(package, token, type, names[count - 1]);
    }
    struct tokenizer ahead = *tokenizer;
    struct token comment = token_next_or_comment(&ahead);
    for (size_t i = 0; comment.kind == TOKEN_COMMENT && comment.line == token.line && i < count; i++)
        read_default(package, comment, type, names[i]);
}

static bool read_package(struct package *package)
{
    static const char *const images[] = {"to", "from"};
    struct tokenizer tokenizer = {.at = package->text};
    for (struct token token; (token = token_next(&tokenizer)).kind;)
        if (token_is(token, "uniform") && !token.in_directive)
            read_uniforms(package, &tokenizer);
    for (size_t i = 0; i < COUNT_OF(images); i++) {
        struct entry entry = package_stand_in(package, images[i], IN_FILE(package->path), STAND_IN_BLACK,
                                              "is one of the transition's two images, and reads as black");
        entry.is_parameter = true;
        package_add_entry(package, &package->picture.inputs, entry);
    }
    package->duration = 1;
    return true;
}

const struct package_kind package_transition = {recognise, read_package};

#include "glsl/parse/outline.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

struct reader {
    struct outline *outline;
    struct tokenizer tokenizer;
    struct token token, previous;
    unsigned *previous_uses; /* set only if the token before this one is a word that follows `void` */
    bool in_uniform, in_output;
    long braces, parentheses;
};

static void note_word(struct reader *reader)
{
    struct token word = reader->token;
    void **slot = map_slot(&reader->outline->words, word.text, word.length);
    unsigned *uses = *slot = *slot ? *slot : memory_zeroed(1, sizeof *uses);
    bool in_uniform = reader->in_uniform && !token_is(reader->previous, "[");
    *uses |= WORD_ANYWHERE | (in_uniform ? WORD_IN_UNIFORM : 0) | (reader->in_output ? WORD_IN_OUTPUT : 0) |
             (token_is(reader->previous, "define") ? WORD_MACRO : 0);
    if (reader->previous.kind == TOKEN_WORD && !word.in_directive && !reader->previous.in_directive &&
        !token_is_any(reader->previous, "return else"))
        *uses |= WORD_DECLARED;
    reader->in_uniform |= token_is(word, "uniform");
    reader->in_output |= token_is_any(word, "out varying") && !reader->parentheses;
    reader->previous_uses = token_is(reader->previous, "void") ? uses : NULL;
}

/* Every token passes through here, once. */
static void advance(struct reader *reader)
{
    reader->previous = reader->token;
    reader->token = token_next(&reader->tokenizer);
    if (reader->token.kind == TOKEN_WORD) {
        note_word(reader);
        return;
    }
    if (reader->previous_uses && token_is(reader->token, "("))
        *reader->previous_uses |= WORD_VOID_FUNCTION;
    reader->previous_uses = NULL;
    reader->in_uniform &= !token_is(reader->token, ";");
    reader->braces += token_is(reader->token, "{") - token_is(reader->token, "}");
    reader->parentheses += token_is(reader->token, "(") - token_is(reader->token, ")");
    reader->in_output &= !token_is(reader->token, ";") || reader->braces > 0;
    reader->outline->pastes |= token_is(reader->token, "##");
}

static bool take(struct reader *reader, const char *spelling)
{
    bool found = token_is(reader->token, spelling);
    if (found)
        advance(reader);
    return found;
}

/* Stops at a comma or a closing bracket that is outside all brackets, or where no expression can go on. */
static void skip_expression(struct reader *reader)
{
    bool in_directive = reader->previous.in_directive;
    for (size_t depth = 0; reader->token.kind && !token_is(reader->token, ";"); advance(reader)) {
        bool closes = token_is_any(reader->token, ") ] }");
        if ((depth == 0 && (closes || token_is(reader->token, ","))) || (in_directive && !reader->token.in_directive))
            return;
        depth = depth + token_is_any(reader->token, "( [ {") - closes;
    }
}

/* Returns whether there were any. */
static bool skip_brackets(struct reader *reader, const char *opener, const char *closer)
{
    bool any = false;
    for (; take(reader, opener); any = true) {
        do
            skip_expression(reader);
        while (take(reader, ","));
        take(reader, closer);
    }
    return any;
}

/* Returns whether there were any. */
static bool read_qualifiers(struct reader *reader, struct declaration *declaration)
{
    static const char others[] =
        "layout flat smooth noperspective centroid lowp mediump highp invariant sample precise";
    struct token first = reader->token;
    declaration->start = first.text;
    while (reader->token.kind == TOKEN_WORD && reader->token.in_directive == first.in_directive) {
        if (token_is_any(reader->token, "in out uniform varying attribute const"))
            declaration->storage = reader->token;
        else if (!token_is_any(reader->token, others))
            break;
        advance(reader);
        if (token_is(reader->previous, "layout"))
            skip_brackets(reader, "(", ")");
    }
    return reader->token.text != first.text;
}

static bool take_word(struct reader *reader, struct token *word)
{
    *word = reader->token;
    if (word->kind == TOKEN_WORD)
        advance(reader);
    return word->kind == TOKEN_WORD;
}

/* Reads on from the qualifiers. What proves to be no declaration adds nothing. */
static void read_variables(struct reader *reader, struct declaration declaration)
{
    struct outline *outline = reader->outline;
    size_t first = outline->declaration_count;
    if (reader->token.in_directive != declaration.storage.in_directive || !take_word(reader, &declaration.type))
        return;
    bool array_type = skip_brackets(reader, "[", "]");
    while (take_word(reader, &declaration.name)) {
        declaration.array = skip_brackets(reader, "[", "]") || array_type;
        declaration.initialised = take(reader, "=");
        if (declaration.initialised)
            skip_expression(reader);
        *ARRAY_PUSH(outline->declarations, outline->declaration_count) = declaration;
        if (!take(reader, ","))
            break;
    }
    if (!token_is(reader->token, ";"))
        outline->declaration_count = first;
    for (size_t i = first; i < outline->declaration_count; i++)
        outline->declarations[i].end = reader->token;
}

void outline_init(struct outline *outline, const char *text)
{
    *outline = (struct outline){0};
    struct reader reader = {outline, {.at = text}};
    advance(&reader);
    while (reader.token.kind) {
        struct declaration declaration = {.inner = reader.braces > 0};
        if (!read_qualifiers(&reader, &declaration))
            advance(&reader);
        else if (declaration.storage.kind)
            read_variables(&reader, declaration);
    }
}

void outline_finish(struct outline *outline)
{
    map_finish(&outline->words, free);
    free(outline->declarations);
    *outline = (struct outline){0};
}

bool outline_has(const struct outline *outline, const char *word, unsigned uses)
{
    const unsigned *found = map_get(&outline->words, word, strlen(word));
    return found && (*found & uses);
}

bool outline_lacks(const struct outline *outline, const char *word)
{
    return outline_has(outline, word, WORD_ANYWHERE) &&
           !outline_has(outline, word, WORD_IN_UNIFORM | WORD_MACRO | WORD_DECLARED);
}

bool outline_has_any(const struct outline *outline, const char *words)
{
    struct tokenizer tokenizer = {.at = words};
    for (struct token word; (word = token_next(&tokenizer)).kind;)
        if (map_get(&outline->words, word.text, word.length))
            return true;
    return false;
}

#include "glsl/analyse/quad.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/graphics/drawing.h"
#include "base/map.h"
#include "base/memory.h"
#include "base/text.h"
#include "glsl/analyse/guess.h"
#include "glsl/parse/token.h"

/* slope * x + offset. A zeroed one is unknown. */
struct term {
    bool known, projected;
    double slope, offset;
};

struct follower {
    struct tokenizer tokenizer;
    struct map variables; /* to their terms */
    struct arena arena;
    int depth;
};

static struct term combine(struct term a, char operation, struct term b)
{
    if (a.known != b.known && !(a.known ? a : b).slope) /* a multiple of an unknown, or an unknown and a constant */
        return (struct term){.projected = a.projected || b.projected};
    struct term result = a.known ? a : b;
    result.projected = a.projected || b.projected;
    if (operation == '+' || operation == '-') {
        result.slope = a.slope + (operation == '+' ? b.slope : -b.slope);
        result.offset = a.offset + (operation == '+' ? b.offset : -b.offset);
    } else if (a.known && b.known) {
        if (b.slope && (a.slope || operation == '/'))
            return (struct term){0};
        result.slope = operation == '*' ? a.slope * b.offset + b.slope * a.offset : a.slope / b.offset;
        result.offset = operation == '*' ? a.offset * b.offset : a.offset / b.offset;
    }
    return result;
}

/* Reads up to the bracket that closes an open one. */
static void close_bracket(struct tokenizer *tokenizer)
{
    for (size_t open = 1; open && !token_is(token_peek(tokenizer), ";");) {
        struct token token = token_next(tokenizer);
        open = token.kind ? open + token_is_any(token, "( [") - token_is_any(token, ") ]") : 0;
    }
}

/* Reads any swizzles. Returns whether the first component is still x. */
static bool keeps_x(struct tokenizer *tokenizer)
{
    bool keeps = true;
    while (token_take(tokenizer, "."))
        keeps &= strchr("xrs", *token_next(tokenizer).text) != NULL;
    return keeps;
}

static struct term value_of(struct follower *follower, struct token name)
{
    const struct term *held = map_get(&follower->variables, name.text, name.length);
    if (held)
        return *held;
    const char *word = arena_strndup(&follower->arena, name.text, name.length), *meant = guess_uniform(word);
    if (meant && text_ends_with(meant, "Matrix"))
        return (struct term){.projected = true};
    /* Under glshot's own name, a shader knows what it gets. */
    meant = text_equal(word, ATTRIBUTE_POSITION) ? NULL : guess_attribute(word);
    bool position = meant && text_equal(meant, ATTRIBUTE_POSITION);
    return (struct term){position, .slope = position};
}

static struct term read_sum(struct follower *follower);

static struct term read_factor(struct follower *follower)
{
    enum { DEEPEST = 64 };
    struct tokenizer *tokenizer = &follower->tokenizer;
    struct term value = {0};
    bool negative = token_take(tokenizer, "-");
    if (token_is_any(token_peek(tokenizer), "; { }") || follower->depth == DEEPEST)
        return value;
    struct token token = token_next(tokenizer);
    if (token.kind == TOKEN_NUMBER) {
        value = (struct term){true, .offset = strtod(token.text, NULL)};
    } else if (token_is(token, "(") || token_take(tokenizer, "(")) {
        follower->depth++;
        value = token_is_any(token, "( float vec2 vec3 vec4") ? read_sum(follower) : value;
        follower->depth--;
        close_bracket(tokenizer);
    } else if (token.kind == TOKEN_WORD) {
        value = value_of(follower, token);
    }
    if (!keeps_x(tokenizer))
        return (struct term){0};
    return negative ? combine(value, '*', (struct term){true, .offset = -1}) : value;
}

static struct term read_product(struct follower *follower)
{
    struct term value = read_factor(follower);
    while (token_is_any(token_peek(&follower->tokenizer), "* /")) {
        char operation = *token_next(&follower->tokenizer).text;
        value = combine(value, operation, read_factor(follower));
    }
    return value;
}

static struct term read_sum(struct follower *follower)
{
    struct term value = read_product(follower);
    while (token_is_any(token_peek(&follower->tokenizer), "+ -")) {
        char operation = *token_next(&follower->tokenizer).text;
        value = combine(value, operation, read_product(follower));
    }
    return value;
}

/* From after the name, if an assignment to its x follows. */
static void follow_assignment(struct follower *follower, struct token name)
{
    struct tokenizer ahead = follower->tokenizer;
    if (!keeps_x(&ahead))
        return;
    char operation = *(token_is_any(token_peek(&ahead), "+ - * /") ? token_next(&ahead).text : "=");
    if (!token_take(&ahead, "=") || token_take(&ahead, "="))
        return;
    follower->tokenizer = ahead;
    struct term value = read_sum(follower);
    value = operation == '=' ? value : combine(value_of(follower, name), operation, value);
    *map_slot(&follower->variables, name.text, name.length) = ARENA_CLONE(&follower->arena, value);
}

struct quad quad_find(const char *vertex)
{
    struct follower follower = {{.at = vertex}};
    for (struct token token, previous = {0}; (token = token_next(&follower.tokenizer)).kind; previous = token)
        if (token.kind == TOKEN_WORD && !token.in_directive && !token_is(previous, "."))
            follow_assignment(&follower, token);
    struct term position = value_of(&follower, token_first("gl_Position"));
    map_finish(&follower.variables, NULL);
    arena_finish(&follower.arena);
    struct quad quad = {.projected = position.projected};
    if (fabs(position.slope) == 2 && position.offset == -position.slope / 2)
        quad.span = QUAD_UNIT;
    else if (fabs(position.slope) == 2 && position.offset == 0 && !position.projected)
        quad.span = QUAD_HALF;
    return quad;
}

#include "glsl/parse/expression.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

enum { MOST_DEPTH = 48, MOST_STEPS = 2000 };

enum operation { OR, AND, EQUAL, UNEQUAL, AT_MOST, AT_LEAST, LESS, MORE, ADD, SUBTRACT, MULTIPLY, DIVIDE, REMAINDER };

/* Where one begins another, the longer is first. */
static const struct {
    const char *text;
    int precedence;
} operators[] = {
    [OR] = {"||", 1},       [AND] = {"&&", 2},   [EQUAL] = {"==", 3},    [UNEQUAL] = {"!=", 3}, [AT_MOST] = {"<=", 4},
    [AT_LEAST] = {">=", 4}, [LESS] = {"<", 4},   [MORE] = {">", 4},      [ADD] = {"+", 5},      [SUBTRACT] = {"-", 5},
    [MULTIPLY] = {"*", 6},  [DIVIDE] = {"/", 6}, [REMAINDER] = {"%", 6},
};

static double same(double value)
{
    return value;
}

static const struct {
    const char *name;
    double (*of_one)(double), (*of_two)(double, double);
} functions[] = {
    {"floor", floor}, {"ceil", ceil}, {"round", round}, {"abs", fabs},       {"sqrt", sqrt},      {"log2", log2},
    {"float", same},  {"int", trunc}, {"uint", trunc},  {"min", NULL, fmin}, {"max", NULL, fmax}, {"pow", NULL, pow},
};

static double apply(enum operation operation, double a, double b, bool whole)
{
    if (operation == OR && (fabs(a) > 0 || fabs(b) > 0))
        return 1;
    if (operation == AND && (a == 0 || b == 0))
        return 0;
    const double results[] = {0,         1,       a == b, a != b, a <= b, a >= b,
                              (a < b),   (a > b), a + b,  a - b,  a * b,  whole ? trunc(a / b) : a / b,
                              fmod(a, b)};
    return isnan(a) || isnan(b) ? NAN : results[operation];
}

static double number_of(struct token token)
{
    char text[64] = "", *end;
    if (token.length >= sizeof text)
        return NAN;
    memcpy(text, token.text, token.length);
    bool octal = text[0] == '0' && text[strspn(text, "01234567")] == '\0';
    double value = octal ? (double)strtoull(text, &end, 8) : strtod(text, &end);
    return end[strspn(end, "uUfF")] ? NAN : value;
}

static double read_call(struct tokenizer *tokenizer, struct expression_scope *scope, struct token name)
{
    double first = expression_read(tokenizer, scope);
    bool two = token_take(tokenizer, ",");
    double second = two ? expression_read(tokenizer, scope) : 0;
    if (!token_take(tokenizer, ")") || isnan(first) || isnan(second))
        return NAN;
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        if (token_is(name, functions[i].name) && two == !functions[i].of_one)
            return two ? functions[i].of_two(first, second) : functions[i].of_one(first);
    return NAN;
}

static double read_named(struct tokenizer *tokenizer, struct expression_scope *scope, struct token name)
{
    if (scope->defined && token_is(name, "defined")) {
        bool enclosed = token_take(tokenizer, "(");
        double value = scope->defined(scope, token_next(tokenizer));
        return !enclosed || token_take(tokenizer, ")") ? value : NAN;
    }
    if (token_take(tokenizer, "("))
        return read_call(tokenizer, scope, name);
    if (!scope->defined && (token_is(name, "true") || token_is(name, "false")))
        return token_is(name, "true");
    return scope->value_of ? scope->value_of(scope, name) : NAN;
}

double expression_read_operand(struct tokenizer *tokenizer, struct expression_scope *scope)
{
    if (scope->depth == MOST_DEPTH || scope->steps == MOST_STEPS)
        return NAN;
    scope->depth++;
    scope->steps++;
    token_take(tokenizer, "$");
    struct token token = token_next(tokenizer);
    double value = NAN;
    if (token.kind == TOKEN_NUMBER) {
        value = number_of(token);
    } else if (token.kind == TOKEN_WORD) {
        value = read_named(tokenizer, scope, token);
    } else if (token_is(token, "(")) {
        value = expression_read(tokenizer, scope);
        value = token_take(tokenizer, ")") ? value : NAN;
    } else if (token_is_any(token, "- + !")) {
        value = expression_read_operand(tokenizer, scope);
        value = *token.text == '!' ? apply(EQUAL, value, 0, false) : *token.text == '-' ? -value : value;
    }
    scope->depth--;
    return value;
}

static double read_above(struct tokenizer *tokenizer, struct expression_scope *scope, int precedence)
{
    double value = expression_read_operand(tokenizer, scope);
    while (scope->steps < MOST_STEPS) {
        struct tokenizer ahead = *tokenizer;
        const char *text = token_next(&ahead).text;
        size_t i = 0;
        while (i < COUNT_OF(operators) && strncmp(text, operators[i].text, strlen(operators[i].text)) != 0)
            i++;
        if (i == COUNT_OF(operators) || operators[i].precedence <= precedence)
            return value;
        if (operators[i].text[1])
            token_next(&ahead);
        *tokenizer = ahead;
        value = apply((enum operation)i, value, read_above(tokenizer, scope, operators[i].precedence), scope->defined);
    }
    return NAN;
}

double expression_read(struct tokenizer *tokenizer, struct expression_scope *scope)
{
    return read_above(tokenizer, scope, 0);
}

static bool is_constructor(struct token word)
{
    return word.kind == TOKEN_WORD && word.text[word.length - 1] >= '2' && word.text[word.length - 1] <= '4' &&
           !token_is(word, "log2");
}

size_t expression_read_values(struct tokenizer *tokenizer, double out[EXPRESSION_MAX_VALUES])
{
    size_t count = 0, open = 0;
    do {
        while (is_constructor(token_peek(tokenizer))) {
            token_next(tokenizer);
            if (!token_take(tokenizer, "("))
                return 0;
            open++;
        }
        double value = expression_read(tokenizer, &(struct expression_scope){0});
        if (!isfinite(value) || count == EXPRESSION_MAX_VALUES)
            return 0;
        out[count++] = value;
        while (open && token_take(tokenizer, ")"))
            open--;
    } while (open && token_take(tokenizer, ","));
    return open ? 0 : count;
}

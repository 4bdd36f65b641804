#include "glsl/parse/preprocess.h"

#include <stdlib.h>
#include <string.h>

#include "base/buffer.h"
#include "base/map.h"
#include "glsl/parse/branches.h"
#include "glsl/parse/token.h"

/* Macros can double a text at each level, so the tokens that they make in all are bounded, as is their nesting. */
enum { MOST_MADE = 1 << 20, MOST_DEPTH = 64 };

struct macro {
    struct token *parameters, *body;
    size_t parameter_count, body_count;
    bool defined, takes_arguments, doubtful, expanding;
};

struct item {
    struct token token;
    bool spaced;        /* it must not join the token before it, as `=` joins `+` */
    bool inert;         /* it was met within its own macro */
    struct macro *ends; /* in place of a token: marks the end of that macro's replacement */
};

struct items {
    struct item *at;
    size_t count, room;
};

struct expander {
    struct map macros;
    size_t made;
    int depth, undecided; /* arguments within arguments; open conditionals */
    bool inexact;
    struct arena arena;
};

static void push(struct items *items, struct item item)
{
    if (items->count == items->room)
        ARRAY_PUSH(items->at, items->room)->ends = NULL;
    items->at[items->count++] = item;
}

/* What is yet to be read is a stack, with the next item on top. */
static void push_reversed(struct items *pending, const struct item *items, size_t count)
{
    while (count)
        push(pending, items[--count]);
}

/* NULL if there is none. */
static const struct item *peek(struct items *pending)
{
    for (; pending->count && pending->at[pending->count - 1].ends; pending->count--)
        pending->at[pending->count - 1].ends->expanding = false;
    return pending->count ? &pending->at[pending->count - 1] : NULL;
}

/* From the opening parenthesis through the closing one. */
static void take_arguments(struct items *pending, struct items *arguments, size_t count)
{
    pending->count--;
    for (size_t open = 1, index = 0; open && peek(pending);) {
        struct item item = pending->at[--pending->count];
        open = open + token_is(item.token, "(") - token_is(item.token, ")");
        if (open == 1 && token_is(item.token, ","))
            index++;
        else if (open && index < count)
            push(&arguments[index], item);
    }
}

static void paste(struct expander *expander, struct token *left, struct token right)
{
    char *joined = arena_zeroed(&expander->arena, left->length + right.length + 1, 1);
    memcpy(joined, left->text, left->length);
    memcpy(joined + left->length, right.text, right.length);
    left->text = joined;
    left->length += right.length;
    expander->made += left->length;
}

static void expand(struct expander *expander, struct items *pending, struct items *out);

/* An argument is expanded by itself first, unless it is to be pasted. */
static void add_argument(struct expander *expander, const struct items *argument, bool raw, struct items *out)
{
    struct items pending = {0};
    expander->made += argument->count;
    for (size_t i = 0; raw && i < argument->count; i++)
        push(out, argument->at[i]);
    push_reversed(&pending, argument->at, raw ? 0 : argument->count);
    expander->depth++;
    expand(expander, &pending, out);
    expander->depth--;
    free(pending.at);
}

static void substitute(struct expander *expander, const struct macro *macro, const struct items *arguments,
                       struct items *out)
{
    const struct token *body = macro->body;
    bool after_argument = true, has_left = false;
    for (size_t i = 0; i < macro->body_count && expander->made < MOST_MADE; i++) {
        if (token_is(body[i], "##"))
            continue;
        bool pasted = i && token_is(body[i - 1], "##");
        size_t first = out->count, p = 0;
        while (p < macro->parameter_count && !token_equal(macro->parameters[p], body[i]))
            p++;
        expander->made += p + 1;
        bool is_argument = p < macro->parameter_count;
        if (is_argument)
            add_argument(expander, &arguments[p], pasted || (i + 1 < macro->body_count && token_is(body[i + 1], "##")),
                         out);
        else
            push(out, (struct item){body[i]});
        bool added = out->count > first;
        if (added && pasted && has_left && first) {
            paste(expander, &out->at[first - 1].token, out->at[first].token);
            memmove(out->at + first, out->at + first + 1, (--out->count - first) * sizeof *out->at);
        } else if (added) {
            out->at[first].spaced =
                is_argument || after_argument || body[i - 1].text + body[i - 1].length != body[i].text;
        }
        has_left = added || (pasted && has_left);
        after_argument = is_argument;
    }
}

/* Puts the replacement back to be read again, together with what follows it. */
static void replace(struct expander *expander, struct macro *macro, size_t line, struct items *pending)
{
    struct items *arguments = memory_zeroed(macro->parameter_count + 1, sizeof *arguments), made = {0};
    expander->made += macro->parameter_count;
    if (macro->takes_arguments)
        take_arguments(pending, arguments, macro->parameter_count);
    substitute(expander, macro, arguments, &made);
    for (size_t i = 0; i < made.count; i++)
        made.at[i].token.line = line;
    if (pending->count)
        pending->at[pending->count - 1].spaced = true;
    macro->expanding = true;
    push(pending, (struct item){.ends = macro});
    push_reversed(pending, made.at, made.count);
    for (size_t i = 0; i < macro->parameter_count; i++)
        free(arguments[i].at);
    free(arguments);
    free(made.at);
}

static void expand(struct expander *expander, struct items *pending, struct items *out)
{
    while (peek(pending)) {
        struct item item = pending->at[--pending->count];
        struct macro *macro =
            item.token.kind == TOKEN_WORD ? map_get(&expander->macros, item.token.text, item.token.length) : NULL;
        bool spent = expander->made >= MOST_MADE || expander->depth >= MOST_DEPTH;
        expander->inexact |= spent || (macro && macro->doubtful);
        item.inert |= macro && macro->expanding;
        if (macro && macro->defined && !item.inert && !spent &&
            (!macro->takes_arguments || (peek(pending) && token_is(peek(pending)->token, "("))))
            replace(expander, macro, item.token.line, pending);
        else
            push(out, item);
    }
}

/* `rest` ends with the directive. */
static void read_definition(struct expander *expander, struct macro *macro, struct tokenizer *rest)
{
    struct token token;
    macro->takes_arguments = *rest->at == '(';
    while (macro->takes_arguments && (token = token_next(rest)).kind && !token_is(token, ")"))
        if (token.kind == TOKEN_WORD)
            *ARRAY_PUSH(macro->parameters, macro->parameter_count) = token;
    while ((token = token_next(rest)).kind)
        *ARRAY_PUSH(macro->body, macro->body_count) = token;
    arena_adopt(&expander->arena, macro->parameters);
    arena_adopt(&expander->arena, macro->body);
}

static void follow(struct expander *expander, const char *line)
{
    struct tokenizer rest = {.at = line + 1, .mid_line = true};
    struct token directive = token_next(&rest), name = token_next(&rest);
    expander->undecided += token_is_any(directive, "if ifdef ifndef elif");
    expander->undecided -= token_is(directive, "endif") || (token_is(directive, "elif") && expander->undecided > 1);
    struct macro macro = {.defined = token_is(directive, "define"), .doubtful = expander->undecided > 0};
    if (name.kind != TOKEN_WORD || (!macro.defined && !token_is(directive, "undef")))
        return;
    if (macro.defined)
        read_definition(expander, &macro, &rest);
    *map_slot(&expander->macros, name.text, name.length) = ARENA_CLONE(&expander->arena, macro);
}

static void write_items(const struct items *items, size_t *line, struct buffer *out)
{
    for (const struct item *item = items->at; item < items->at + items->count; item++) {
        for (; *line < item->token.line; ++*line)
            buffer_puts(out, "\n");
        if (item->spaced)
            buffer_puts(out, " ");
        buffer_append(out, item->token.text, item->token.length);
    }
}

struct preprocessed preprocess(const char *text, struct arena *arena)
{
    struct expander expander = {0};
    struct tokenizer tokenizer = {.at = branches_keep(text, BRANCHES_POSSIBLE, &expander.arena)};
    struct items code = {0}, pending = {0};
    struct buffer out = {0};
    size_t line = 0;
    struct token token;
    do {
        const char *after_last = tokenizer.at;
        token = token_next(&tokenizer);
        if (token.kind && token.kind != TOKEN_DIRECTIVE) {
            push(&code, (struct item){token, token.text != after_last});
            continue;
        }
        push_reversed(&pending, code.at, code.count);
        code.count = 0;
        expand(&expander, &pending, &code);
        if (code.count)
            write_items(&code, &line, &out);
        code.count = 0;
        token_skip_directive(&tokenizer);
        if (token.kind)
            follow(&expander, arena_strndup(&expander.arena, token.text, (size_t)(tokenizer.at - token.text)));
    } while (token.kind);
    free(code.at);
    free(pending.at);
    map_finish(&expander.macros, NULL);
    arena_finish(&expander.arena);
    return (struct preprocessed){arena_adopt(arena, buffer_take(&out)), !expander.inexact};
}

#include "glsl/webgl/scanner.h"

#include <math.h>

#include "base/text.h"
#include "glsl/parse/expression.h"

const struct symbol *scanner_find(const struct scanner *scanner, struct token name)
{
    static const struct symbol blank;
    const struct symbol *symbol =
        name.kind == TOKEN_WORD ? map_get(&scanner->symbols->by_name, name.text, name.length) : NULL;
    return symbol ? symbol : &blank;
}

struct symbol *scanner_define(const struct scanner *scanner, struct token name)
{
    void **slot = map_slot(&scanner->symbols->by_name, name.text, name.length);
    return *slot = *slot ? *slot : arena_zeroed(scanner->symbols->arena, 1, sizeof(struct symbol));
}

static void read_macro(struct scanner *scanner, const char *end, struct tokenizer rest)
{
    struct token name = token_next(&rest);
    if (name.kind != TOKEN_WORD || name.text >= end)
        return;
    const char *text = arena_strndup(scanner->symbols->arena, rest.at, (size_t)(end - rest.at));
    struct symbol *symbol = scanner_define(scanner, name);
    struct tokenizer alias = {.at = text};
    struct token first = token_next(&alias);
    struct symbol macro = {symbol->structure, symbol->varies, true, text};
    /* One that undecided branches define twice has no one value, and is a type only if both are. */
    macro.is_type = (zero_is_basic(first) || scanner_find(scanner, first)->is_type) && !token_next(&alias).kind &&
                    (!symbol->macro || symbol->is_type);
    macro.varies |= symbol->macro && scanner_varies(scanner, name);
    macro.body = symbol->macro ? text_format(scanner->symbols->arena, "? %s", text) : text;
    macro.ends_statements = token_find(text, ";");
    struct scanner body = {scanner->symbols, rest, .in_macro = true};
    scanner_advance(&body);
    while (*text == '(' && body.token.kind && !token_is(body.previous, ")"))
        scanner_advance(&body);
    body.previous = (struct token){0};
    scanner->symbols->scan_macro(&body, &macro);
    *symbol = macro;
}

static void read_directive(struct scanner *scanner)
{
    struct tokenizer rest = scanner->tokenizer;
    token_skip_directive(&scanner->tokenizer);
    struct token name = token_next(&rest);
    scanner->directives++;
    if (name.text >= scanner->tokenizer.at)
        return;
    int *saved = &scanner->branch_depths[scanner->branches % SCANNER_MAX_BRANCHES];
    if (token_is(name, "define")) {
        read_macro(scanner, scanner->tokenizer.at, rest);
    } else if (token_is(name, "undef")) {
        struct symbol *symbol = scanner_define(scanner, token_next(&rest));
        *symbol = (struct symbol){symbol->structure, symbol->varies};
    } else if (text_starts_with(name.text, "if")) {
        scanner->branch_depths[++scanner->branches % SCANNER_MAX_BRANCHES] = scanner->depth;
    } else if (scanner->branches && text_starts_with(name.text, "el")) {
        scanner->depth = *saved;
    } else if (scanner->branches && token_is(name, "endif")) {
        scanner->branches--;
    }
}

void scanner_advance(struct scanner *scanner)
{
    scanner->before_previous = scanner->previous;
    scanner->previous = scanner->token;
    for (;;) {
        struct tokenizer ahead = scanner->tokenizer;
        struct token token = scanner->token = token_next(&ahead);
        if (scanner->in_macro && (!token.in_directive || token.kind == TOKEN_DIRECTIVE)) {
            scanner->token = (struct token){TOKEN_END, .text = scanner->tokenizer.at};
            return;
        }
        scanner->tokenizer = ahead;
        if (token.kind == TOKEN_DIRECTIVE)
            read_directive(scanner);
        else if (!token_is_any(token, "lowp mediump highp precise \\"))
            return;
    }
}

bool scanner_take(struct scanner *scanner, const char *spelling)
{
    bool found = token_is(scanner->token, spelling);
    if (found)
        scanner_advance(scanner);
    return found;
}

void scanner_skip_braces(struct scanner *scanner)
{
    size_t open = 0;
    do {
        open = open + token_is(scanner->token, "{") - token_is(scanner->token, "}");
        scanner_advance(scanner);
    } while (open && scanner->token.kind);
}

bool scanner_is_type(const struct scanner *scanner, struct token word)
{
    const struct symbol *symbol = scanner_find(scanner, word);
    return zero_is_basic(word) || (symbol->macro ? symbol->is_type : symbol->structure != NULL);
}

static bool varies(const struct scanner *scanner, struct token word, int *steps)
{
    const struct symbol *symbol = scanner_find(scanner, word);
    if (word.kind != TOKEN_WORD)
        return false;
    if (symbol->varies || (text_starts_with(word.text, "gl_") && !text_starts_with(word.text, "gl_Max")))
        return true;
    struct tokenizer tokenizer = {.at = symbol->macro ? symbol->body : ""};
    for (struct token token; --*steps > 0 && (token = token_next(&tokenizer)).kind;)
        if (!token_equal(token, word) && varies(scanner, token, steps))
            return true;
    return false;
}

bool scanner_varies(const struct scanner *scanner, struct token word)
{
    enum { MOST_STEPS = 256 };
    return varies(scanner, word, &(int){MOST_STEPS});
}

static double macro_value(struct expression_scope *scope, struct token name)
{
    const struct symbol *symbol = scanner_find(scope->user, name);
    struct tokenizer tokenizer = {.at = symbol->macro ? symbol->body : ""};
    double value = expression_read_operand(&tokenizer, scope);
    return token_next(&tokenizer).kind ? NAN : value;
}

static void read_brackets(struct scanner *scanner, struct zero_variable *variable)
{
    enum { LONGEST_BRACKETS = 200 };
    if (!token_is(scanner->token, "["))
        return;
    struct buffer text = {0};
    buffer_puts(&text, variable->brackets);
    for (size_t open = 0; scanner->token.kind && (open || token_is(scanner->token, "[")); scanner_advance(scanner)) {
        open = open + token_is(scanner->token, "[") - token_is(scanner->token, "]");
        buffer_append(&text, scanner->token.text, scanner->token.length);
    }
    if (text.size > LONGEST_BRACKETS) {
        buffer_truncate(&text, 0);
        buffer_puts(&text, "[]");
    }
    variable->brackets = arena_adopt(scanner->symbols->arena, buffer_take(&text));
    struct tokenizer size = {.at = variable->brackets + 1};
    variable->length = floor(expression_read_operand(&size, &(struct expression_scope){macro_value, .user = scanner}));
    if (!token_take(&size, "]") || token_next(&size).kind)
        variable->length = NAN;
}

struct zero_variable scanner_read_type(struct scanner *scanner)
{
    const struct symbol *symbol = scanner_find(scanner, scanner->token);
    struct zero_variable type = {scanner->token, .structure = symbol->macro ? NULL : symbol->structure, .brackets = ""};
    scanner_advance(scanner);
    read_brackets(scanner, &type);
    return type;
}

struct zero_variable scanner_read_name(struct scanner *scanner, struct zero_variable type)
{
    type.name = scanner->token;
    scanner_advance(scanner);
    read_brackets(scanner, &type);
    return type;
}

/* Returns false at the first that it cannot be sure of. */
static bool read_members(struct scanner *scanner, struct zero_variable **members, size_t *count)
{
    while (scanner_is_type(scanner, scanner->token)) {
        struct zero_variable type = scanner_read_type(scanner);
        do {
            if (scanner->token.kind != TOKEN_WORD || scanner_find(scanner, scanner->token)->macro)
                return false;
            struct zero_variable member = scanner_read_name(scanner, type);
            *ARRAY_PUSH(*members, *count) = member;
        } while (scanner_take(scanner, ","));
        if (!scanner_take(scanner, ";"))
            return false;
    }
    return token_is(scanner->token, "}");
}

void scanner_read_struct(struct scanner *scanner)
{
    scanner_advance(scanner);
    struct token name = scanner->token;
    if (name.kind == TOKEN_WORD)
        scanner_advance(scanner);
    size_t directives = scanner->directives, count = 0;
    if (!scanner_take(scanner, "{"))
        return;
    struct zero_variable *members = NULL;
    bool known = read_members(scanner, &members, &count) && directives == scanner->directives;
    while (scanner->token.kind && !token_is(scanner->token, "}"))
        scanner_skip_braces(scanner);
    struct zero_struct structure = {arena_adopt(scanner->symbols->arena, members), count};
    if (name.kind == TOKEN_WORD && !scanner->in_macro) {
        struct symbol *symbol = scanner_define(scanner, name);
        structure.count = known && !symbol->structure ? count : 0;
        symbol->structure = ARENA_CLONE(scanner->symbols->arena, structure);
    }
    scanner_advance(scanner);
}

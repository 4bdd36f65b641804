#include "glsl/syntax/parser.h"

#include <stdlib.h>
#include <string.h>

void parser_fail(struct parser *parser)
{
    struct tree *tree = parser->tree;
    tree->unread = tree->unread ? tree->unread : parser->at;
    parser->at = &tree->tokens.items[tree->tokens.count - 1];
}

const struct token *parser_next(struct parser *parser)
{
    if (parser->at->kind)
        return parser->at++;
    parser_fail(parser);
    return parser->at;
}

bool parser_take(struct parser *parser, const char *spelling)
{
    bool found = token_is(*parser->at, spelling);
    parser->at += found;
    return found;
}

void parser_expect(struct parser *parser, const char *spelling)
{
    if (!parser_take(parser, spelling))
        parser_fail(parser);
}

bool parser_enter(struct parser *parser)
{
    enum { DEEPEST = 1000 };
    if (parser->depth == DEEPEST) {
        parser_fail(parser);
        return false;
    }
    parser->depth++;
    return true;
}

void parser_leave(struct parser *parser)
{
    parser->depth--;
}

static void hide(struct parser *parser, struct map *map, struct token key, void *value)
{
    void **slot = map_slot(map, key.text, key.length);
    *ARRAY_PUSH(parser->hidden.items, parser->hidden.count) = (struct hidden){slot, *slot};
    *slot = value;
}

void parser_close_scope(struct parser *parser, size_t start)
{
    while (parser->hidden.count > start) {
        const struct hidden *hidden = &parser->hidden.items[--parser->hidden.count];
        *hidden->slot = hidden->before;
    }
}

struct meaning parser_find(const struct parser *parser, struct token name)
{
    const struct meaning *meaning = name.kind == TOKEN_WORD ? map_get(&parser->names, name.text, name.length) : NULL;
    return meaning ? *meaning : (struct meaning){0};
}

void parser_declare(struct parser *parser, struct token name, struct meaning meaning)
{
    hide(parser, &parser->names, name, ARENA_CLONE(&parser->tree->arena, meaning));
}

void parser_set_precision(struct parser *parser, struct token type, enum precision precision)
{
    hide(parser, &parser->precisions, type, ARENA_CLONE(&parser->tree->arena, precision));
}

enum precision parser_default_precision(struct parser *parser, const struct type *type)
{
    struct tree *tree = parser->tree;
    if (type->base == BASE_BOOL || type->base == BASE_STRUCT)
        return PRECISION_NONE;
    struct token key = type->base == BASE_FLOAT                            ? token_first("float")
                       : type->base == BASE_INT || type->base == BASE_UINT ? token_first("int")
                                                                           : *type->name;
    const enum precision *found = map_get(&parser->precisions, key.text, key.length);
    if (found)
        return *found;
    if (!tree->default_precision_high && !tree->lacks_precision && type->base != BASE_UNKNOWN)
        tree->lacks_precision = type->name;
    return PRECISION_HIGH;
}

void parser_fix_since(struct parser *parser, size_t first)
{
    for (size_t i = first; i < parser->tree->expressions.count; i++)
        parser->tree->expressions.items[i]->fixed = true;
}

static void read_tokens(struct tree *tree, const char *text)
{
    static const char operators[] = "++ -- << >> <= >= == != && || ^^ += -= *= /= %= &= |= ^= <<= >>=";
    struct tokenizer tokenizer = {.at = text};
    struct token token;
    do {
        token = token_next(&tokenizer);
        while (token.kind == TOKEN_SYMBOL && *tokenizer.at && *tokenizer.at != ' ' &&
               token_is_any((struct token){.text = token.text, .length = token.length + 1}, operators)) {
            token.length++;
            tokenizer.at++;
        }
        *ARENA_PUSH(&tree->arena, tree->tokens) = token;
    } while (token.kind);
}

static void set_first_precisions(struct parser *parser)
{
    static const char *const low[] = {"sampler2D", "samplerCube", "samplerExternalOES"};
    bool fragment = parser->tree->fragment;
    parser_set_precision(parser, token_first("int"), fragment ? PRECISION_MEDIUM : PRECISION_HIGH);
    parser_set_precision(parser, token_first("atomic_uint"), PRECISION_HIGH);
    if (!fragment)
        parser_set_precision(parser, token_first("float"), PRECISION_HIGH);
    for (size_t i = 0; i < COUNT_OF(low); i++)
        parser_set_precision(parser, token_first(low[i]), PRECISION_LOW);
}

bool tree_read(struct tree *tree, const char *text)
{
    read_tokens(tree, text);
    struct parser parser = {tree, tree->tokens.items};
    if (!tree->default_precision_high)
        set_first_precisions(&parser);
    while (parser.at->kind)
        parser_declaration(&parser);
    map_finish(&parser.names, NULL);
    map_finish(&parser.precisions, NULL);
    free(parser.hidden.items);
    return !tree->unread;
}

/* Reads expressions. */
#include "glsl/syntax/parser.h"

/* Takes operands that are joined by their `next`. The last token is the one just read. */
static struct expression *add(struct parser *parser, struct expression made)
{
    struct tree *tree = parser->tree;
    made.span.last = parser->at > made.span.first ? parser->at - 1 : made.span.first;
    struct expression *expression = ARENA_CLONE(&tree->arena, made);
    for (struct expression *operand = made.operands; operand; operand = operand->next) {
        operand->parent = expression;
        expression->operand_count++;
    }
    parser_infer(parser, expression);
    return *ARENA_PUSH(&tree->arena, tree->expressions) = expression;
}

/* For one that starts with its first operand. `second` is optional. */
static struct expression *join(struct parser *parser, enum expression_kind kind, const struct token *token,
                               struct expression *first, struct expression *second)
{
    first->next = second;
    return add(parser, (struct expression){kind, {first->span.first}, token, .operands = first});
}

static struct expression *fail(struct parser *parser)
{
    parser_fail(parser);
    return add(parser, (struct expression){EXPRESSION_OTHER, {parser->at}, parser->at});
}

/* From after the opening bracket, through the closing one. */
static struct expression *read_list(struct parser *parser, const char *closer)
{
    struct expression *first = NULL, **last = &first;
    parser_take(parser, "void");
    while (parser->at->kind && !token_is(*parser->at, closer)) {
        *last = parser_assignment(parser);
        last = &(*last)->next;
        if (!parser_take(parser, ","))
            break;
    }
    parser_expect(parser, closer);
    return first;
}

static struct expression *read_primary(struct parser *parser)
{
    const struct token *token = parser->at;
    struct expression made = {EXPRESSION_NAME, {token}, token};
    if (parser_is_type(parser, *token)) {
        made.kind = EXPRESSION_CONSTRUCTOR;
        made.type = parser_type(parser);
        parser_expect(parser, "(");
        made.operands = read_list(parser, ")");
    } else if (parser_take(parser, "(")) {
        made.kind = EXPRESSION_GROUP;
        made.operands = parser_expression(parser);
        parser_expect(parser, ")");
    } else if (parser_take(parser, "{")) {
        made.kind = EXPRESSION_OTHER;
        made.operands = read_list(parser, "}");
    } else if (token->kind != TOKEN_WORD && token->kind != TOKEN_NUMBER) {
        return fail(parser);
    } else if (parser_next(parser)->kind == TOKEN_NUMBER || token_is_any(*token, "true false")) {
        made.kind = EXPRESSION_LITERAL;
    } else if (parser_take(parser, "(")) {
        made.kind = EXPRESSION_CALL;
        made.operands = read_list(parser, ")");
    }
    return add(parser, made);
}

static struct expression *read_index(struct parser *parser, const struct token *bracket, struct expression *whole)
{
    size_t first = parser->tree->expressions.count;
    struct expression *index = parser_expression(parser);
    parser_expect(parser, "]");
    if (whole->type.base == BASE_OPAQUE || (whole->type.base == BASE_STRUCT && index->loop_constant))
        parser_fix_since(parser, first);
    return join(parser, EXPRESSION_INDEX, bracket, whole, index);
}

/* From after the dot. The one method is an array's length. */
static struct expression *read_member(struct parser *parser, struct expression *whole)
{
    const struct token *name = parser_next(parser);
    if (!parser_take(parser, "("))
        return join(parser, EXPRESSION_MEMBER, name, whole, NULL);
    parser_expect(parser, ")");
    struct expression *length = join(parser, EXPRESSION_OTHER, name, whole, NULL);
    length->type = (struct type){BASE_INT};
    length->constant = length->loop_constant = true;
    return length;
}

static struct expression *read_postfix(struct parser *parser)
{
    struct expression *expression = read_primary(parser);
    for (;;) {
        const struct token *token = parser->at;
        if (parser_take(parser, "["))
            expression = read_index(parser, token, expression);
        else if (parser_take(parser, "."))
            expression = read_member(parser, expression);
        else if (parser_take(parser, "++") || parser_take(parser, "--"))
            expression = join(parser, EXPRESSION_UNARY, token, expression, NULL);
        else
            return expression;
    }
}

static struct expression *read_unary(struct parser *parser)
{
    if (!token_is_any(*parser->at, "+ - ! ~ ++ --"))
        return read_postfix(parser);
    const struct token *token = parser_next(parser);
    if (!parser_enter(parser))
        return fail(parser);
    struct expression *operand = read_unary(parser);
    parser_leave(parser);
    return add(parser, (struct expression){EXPRESSION_UNARY, {token}, token, .operands = operand});
}

/* From 1; 0 for a token that is no binary operator. */
static size_t precedence_of(struct token token)
{
    static const char *const levels[] = {"||",    "^^",        "&&",    "|",   "^",    "&",
                                         "== !=", "< > <= >=", "<< >>", "+ -", "* / %"};
    for (size_t i = 0; token.kind == TOKEN_SYMBOL && i < COUNT_OF(levels); i++)
        if (token_is_any(token, levels[i]))
            return i + 1;
    return 0;
}

static struct expression *read_binary(struct parser *parser, size_t lowest)
{
    struct expression *left = read_unary(parser);
    for (size_t precedence; (precedence = precedence_of(*parser->at)) >= lowest;) {
        const struct token *token = parser_next(parser);
        left = join(parser, EXPRESSION_BINARY, token, left, read_binary(parser, precedence + 1));
    }
    return left;
}

struct expression *parser_assignment(struct parser *parser)
{
    if (!parser_enter(parser))
        return fail(parser);
    struct expression *left = read_binary(parser, 1);
    const struct token *token = parser->at;
    if (parser_take(parser, "?")) {
        struct expression *chosen = parser_expression(parser);
        parser_expect(parser, ":");
        chosen->next = parser_assignment(parser);
        left = join(parser, EXPRESSION_CHOICE, token, left, chosen);
    } else if (token_is_any(*token, "= += -= *= /= %= <<= >>= &= |= ^=")) {
        parser_next(parser);
        struct expression *value = parser_assignment(parser);
        value->stored = token_is(*token, "=") ? &left->type : NULL;
        left = join(parser, EXPRESSION_ASSIGNMENT, token, left, value);
    }
    parser_leave(parser);
    return left;
}

struct expression *parser_expression(struct parser *parser)
{
    struct expression *left = parser_assignment(parser);
    for (const struct token *token; token = parser->at, parser_take(parser, ",");)
        left = join(parser, EXPRESSION_BINARY, token, left, parser_assignment(parser));
    return left;
}

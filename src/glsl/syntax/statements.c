/* Reads the bodies of functions. */
#include "glsl/syntax/parser.h"

static void read_statement(struct parser *parser);

static struct span read_scoped(struct parser *parser)
{
    size_t scope = parser->hidden.count;
    const struct token *first = parser->at;
    read_statement(parser);
    parser_close_scope(parser, scope);
    return (struct span){first, parser->at - 1};
}

/* From after the opening brace. Returns the first token of the last statement. */
static const struct token *read_compound(struct parser *parser)
{
    const struct token *last = parser->at;
    size_t scope = parser->hidden.count;
    while (!parser->tree->unread && !parser_take(parser, "}")) {
        last = parser->at;
        read_statement(parser);
    }
    parser_close_scope(parser, scope);
    return last;
}

static void read_condition(struct parser *parser)
{
    parser_expect(parser, "(");
    if (parser_at_declaration(parser))
        parser_declaration(parser);
    else
        parser_expression(parser);
    parser_expect(parser, ")");
}

static void add_loop(struct parser *parser, struct loop loop)
{
    *ARENA_PUSH(&parser->tree->arena, parser->tree->loops) = loop;
}

/* Whether it has one of the operators, between the index and, if there is more, a constant. */
static bool is_of_index(const struct expression *expression, const struct variable *index, const char *operators)
{
    const struct expression *left = expression ? expression->operands : NULL;
    return left && token_is_any(*expression->token, operators) && left->kind == EXPRESSION_NAME &&
           left->variable == index && (!left->next || left->next->constant);
}

static void read_for(struct parser *parser, const struct token *keyword)
{
    struct tree *tree = parser->tree;
    size_t scope = parser->hidden.count, variables = tree->variables.count, expressions = tree->expressions.count;
    parser_expect(parser, "(");
    read_statement(parser);
    for (size_t i = variables; i < tree->variables.count; i++)
        tree->variables.items[i]->start = NULL;
    struct variable *index = tree->variables.count == variables + 1 ? tree->variables.items[variables] : NULL;
    const struct expression *test = NULL, *step = NULL;
    if (parser_at_declaration(parser)) {
        parser_declaration(parser);
    } else {
        test = token_is(*parser->at, ";") ? NULL : parser_expression(parser);
        parser_expect(parser, ";");
    }
    if (!token_is(*parser->at, ")"))
        step = parser_expression(parser);
    parser_expect(parser, ")");
    bool counted = index && index->initialiser && index->initialiser->constant &&
                   is_of_index(test, index, "< > <= >= == !=") && is_of_index(step, index, "++ -- += -=");
    if (counted) {
        index->loop_index = true;
        parser_fix_since(parser, expressions);
    }
    struct span body = read_scoped(parser);
    add_loop(parser, (struct loop){keyword, body, counted && index->writes == 1});
    parser_close_scope(parser, scope);
}

static void read_while(struct parser *parser, const struct token *keyword)
{
    size_t scope = parser->hidden.count;
    read_condition(parser);
    add_loop(parser, (struct loop){keyword, read_scoped(parser)});
    parser_close_scope(parser, scope);
}

/* A chain of `else if` is not nested, so it may be long. */
static void read_if(struct parser *parser)
{
    do {
        read_condition(parser);
        read_scoped(parser);
        if (!parser_take(parser, "else"))
            return;
    } while (parser_take(parser, "if"));
    read_scoped(parser);
}

/* One that has no other within it. */
static void read_simple(struct parser *parser)
{
    size_t first = parser->tree->expressions.count;
    if (parser_take(parser, "case")) {
        parser_expression(parser);
        parser_fix_since(parser, first);
        parser_expect(parser, ":");
    } else if (parser_take(parser, "default")) {
        parser_expect(parser, ":");
    } else if (parser_at_declaration(parser)) {
        parser_declaration(parser);
    } else {
        bool returns = token_is(*parser->at, "return");
        if (token_is_any(*parser->at, "return break continue discard"))
            parser_next(parser);
        if (!token_is(*parser->at, ";"))
            parser_expression(parser)->stored = returns ? &parser->function->type : NULL;
        parser_expect(parser, ";");
    }
}

static void read_statement(struct parser *parser)
{
    const struct token *keyword = parser->at;
    if (!parser_enter(parser))
        return;
    if (parser_take(parser, "{")) {
        read_compound(parser);
    } else if (parser_take(parser, "if")) {
        read_if(parser);
    } else if (parser_take(parser, "for")) {
        read_for(parser, keyword);
    } else if (parser_take(parser, "while")) {
        read_while(parser, keyword);
    } else if (parser_take(parser, "do")) {
        add_loop(parser, (struct loop){keyword, read_scoped(parser)});
        parser_expect(parser, "while");
        read_condition(parser);
        parser_expect(parser, ";");
    } else if (parser_take(parser, "switch")) {
        read_condition(parser);
        read_scoped(parser);
    } else {
        read_simple(parser);
    }
    parser_leave(parser);
}

void parser_body(struct parser *parser, struct function *function)
{
    if (parser->function) {
        parser_fail(parser);
        return;
    }
    parser->function = function;
    function->body.first = parser->at;
    parser_expect(parser, "{");
    function->ends_in_return = token_is(*read_compound(parser), "return");
    function->body.last = parser->at - 1;
    parser->function = NULL;
}

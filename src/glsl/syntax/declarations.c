/* Reads the declarations of variables, types, blocks and functions. */
#include <math.h>

#include "glsl/parse/expression.h"
#include "glsl/syntax/parser.h"

struct qualified {
    bool constant, uniform, in, out;
    enum precision precision;
};

static enum precision precision_of(struct token word)
{
    return token_is(word, "lowp")      ? PRECISION_LOW
           : token_is(word, "mediump") ? PRECISION_MEDIUM
           : token_is(word, "highp")   ? PRECISION_HIGH
                                       : PRECISION_NONE;
}

static bool at_qualifier(const struct parser *parser)
{
    static const char always[] = "const in out inout uniform attribute varying lowp mediump highp invariant";
    /* Earlier versions leave these free as names. */
    static const char later[] =
        "flat smooth noperspective centroid sample patch precise buffer shared coherent volatile "
        "restrict readonly writeonly";
    const struct token *at = parser->at;
    struct meaning meaning = parser_find(parser, *at);
    if (at->kind != TOKEN_WORD || meaning.structure || meaning.function)
        return false;
    return token_is_any(*at, always) || (token_is(*at, "layout") && token_is(at[1], "(")) ||
           (token_is_any(*at, later) && (at[1].kind == TOKEN_WORD || !parser->function));
}

static struct qualified read_qualifiers(struct parser *parser)
{
    struct qualified found = {0};
    while (at_qualifier(parser)) {
        struct token word = *parser_next(parser);
        bool vertex = parser->tree->vertex;
        found.constant |= token_is(word, "const");
        found.uniform |= token_is_any(word, "uniform buffer shared");
        found.in |= token_is_any(word, "in inout attribute") || (token_is(word, "varying") && !vertex);
        found.out |= token_is_any(word, "out inout") || (token_is(word, "varying") && vertex);
        found.precision = precision_of(word) ? precision_of(word) : found.precision;
        for (int open = 0; token_is(word, "layout") && parser->at->kind;) {
            open += token_is(*parser->at, "(") - token_is(*parser->at, ")");
            parser_next(parser);
            if (open <= 0)
                break;
        }
    }
    return found;
}

static double value_of_name(struct expression_scope *scope, struct token name)
{
    const struct variable *variable = parser_find(scope->user, name).variable;
    return variable && variable->constant ? variable->value : NAN;
}

static double value_of(struct parser *parser, const struct expression *expression)
{
    struct tokenizer tokenizer = {.at = expression->span.first->text, .mid_line = true};
    struct expression_scope scope = {value_of_name, .user = parser};
    double value = expression->constant && type_is_whole(expression->type) ? expression_read(&tokenizer, &scope) : NAN;
    return tokenizer.at > expression->span.last->text ? floor(value) : NAN;
}

static void read_brackets(struct parser *parser, struct type *type)
{
    for (bool outermost = true; parser_take(parser, "["); outermost = false) {
        size_t first = parser->tree->expressions.count;
        const struct expression *size = token_is(*parser->at, "]") ? NULL : parser_expression(parser);
        parser_fix_since(parser, first);
        parser_expect(parser, "]");
        type->dimensions++;
        if (outermost) {
            type->size = size ? size->span : (struct span){0};
            type->length = size ? value_of(parser, size) : NAN;
        }
    }
}

static struct type read_qualified_type(struct parser *parser, struct qualified qualified)
{
    struct type type = parser_type(parser);
    type.precision = qualified.precision ? qualified.precision : parser_default_precision(parser, &type);
    return type;
}

/* The name may be left out, as a parameter's can be. */
static struct variable *read_declarator(struct parser *parser, struct type type)
{
    struct variable variable = {parser->at, type, .value = NAN};
    if (parser->at->kind == TOKEN_WORD)
        parser_next(parser);
    read_brackets(parser, &variable.type);
    variable.end = parser->at - 1;
    return ARENA_CLONE(&parser->tree->arena, variable);
}

/* From the opening brace through the closing one. */
static struct variable *read_members(struct parser *parser)
{
    struct variable *first = NULL, **last = &first;
    parser_expect(parser, "{");
    if (!parser_enter(parser))
        return NULL;
    while (!parser->tree->unread && !parser_take(parser, "}")) {
        struct type type = read_qualified_type(parser, read_qualifiers(parser));
        do {
            *last = read_declarator(parser, type);
            last = &(*last)->next;
        } while (parser_take(parser, ","));
        parser_expect(parser, ";");
    }
    parser_leave(parser);
    return first;
}

struct type parser_type(struct parser *parser)
{
    const struct token *name = parser_next(parser);
    const struct type *structure = parser_find(parser, *name).structure;
    struct type type = structure ? *structure : (struct type){type_base_of(*name), .name = name};
    if (name->kind != TOKEN_WORD)
        parser_fail(parser);
    if (token_is(*name, "struct")) {
        type = (struct type){BASE_STRUCT, .name = parser->at->kind == TOKEN_WORD ? parser_next(parser) : name};
        type.members = read_members(parser);
        if (type.name != name)
            parser_declare(parser, *type.name, (struct meaning){.structure = ARENA_CLONE(&parser->tree->arena, type)});
    }
    read_brackets(parser, &type);
    return type;
}

bool parser_at_declaration(const struct parser *parser)
{
    const struct token *at = parser->at;
    if (at_qualifier(parser) || token_is_any(*at, "struct precision"))
        return true;
    if (!parser_is_type(parser, *at++))
        return false;
    for (size_t open = 0; at->kind && (open || token_is(*at, "[")); at++)
        open = open + token_is(*at, "[") - token_is(*at, "]");
    return !token_is(*at, "(");
}

static void declare(struct parser *parser, struct variable *variable)
{
    *ARENA_PUSH(&parser->tree->arena, parser->tree->variables) = variable;
    if (variable->name->kind == TOKEN_WORD)
        parser_declare(parser, *variable->name, (struct meaning){variable});
}

/* From after the opening parenthesis. */
static void read_function(struct parser *parser, struct type type, const struct token *name)
{
    struct tree *tree = parser->tree;
    struct function made = {name, type, .overload = parser_find(parser, *name).function};
    struct function *function = *ARENA_PUSH(&tree->arena, tree->functions) = ARENA_CLONE(&tree->arena, made);
    parser_declare(parser, *name, (struct meaning){.function = function});
    size_t scope = parser->hidden.count;
    parser_take(parser, "void");
    for (struct variable **last = &function->parameters; !tree->unread && !parser_take(parser, ")");
         last = &(*last)->next) {
        struct qualified qualified = read_qualifiers(parser);
        struct variable *parameter = *last = read_declarator(parser, read_qualified_type(parser, qualified));
        parameter->storage = STORAGE_PARAMETER;
        parameter->copied_in = qualified.in || !qualified.out;
        parameter->copied_out = qualified.out;
        declare(parser, parameter);
        parser_take(parser, ",");
    }
    for (struct variable *each = function->parameters; each && token_is(*parser->at, "{"); each = each->next)
        each->start = parser->at;
    if (!parser_take(parser, ";"))
        parser_body(parser, function);
    parser_close_scope(parser, scope);
}

static enum storage storage_of(const struct parser *parser, struct qualified qualified)
{
    return qualified.uniform  ? STORAGE_UNIFORM
           : qualified.in     ? STORAGE_INPUT
           : qualified.out    ? STORAGE_OUTPUT
           : parser->function ? STORAGE_LOCAL
                              : STORAGE_GLOBAL;
}

static void read_initialiser(struct parser *parser, struct variable *variable, bool constant)
{
    size_t first = parser->tree->expressions.count;
    struct expression *value = parser_assignment(parser);
    value->stored = &variable->type;
    variable->initialiser = value;
    variable->constant = constant && value->constant;
    variable->value = value_of(parser, value);
    if (constant || !parser->function)
        parser_fix_since(parser, first);
}

static void read_variables(struct parser *parser, struct qualified qualified, struct type type)
{
    struct tree *tree = parser->tree;
    size_t first = tree->variables.count;
    while (parser->at->kind == TOKEN_WORD) {
        struct variable *variable = read_declarator(parser, type);
        variable->storage = storage_of(parser, qualified);
        if (parser_take(parser, "="))
            read_initialiser(parser, variable, qualified.constant);
        declare(parser, variable);
        if (!parser_take(parser, ","))
            break;
    }
    for (size_t i = first; parser->function && i < tree->variables.count; i++)
        tree->variables.items[i]->start = parser->at;
    if (!token_is(*parser->at, ")")) /* of a loop whose condition is a declaration */
        parser_expect(parser, ";");
}

static void read_block(struct parser *parser, struct qualified qualified)
{
    struct type type = {BASE_STRUCT, .name = parser_next(parser)};
    struct variable *first = read_members(parser);
    type.members = first;
    if (parser->at->kind == TOKEN_WORD)
        first = read_declarator(parser, type);
    for (struct variable *variable = first; variable; variable = variable->next) {
        variable->storage = storage_of(parser, qualified);
        variable->in_block = true;
        declare(parser, variable);
    }
    parser_expect(parser, ";");
}

void parser_declaration(struct parser *parser)
{
    if (parser_take(parser, "precision")) {
        enum precision precision = precision_of(*parser_next(parser));
        parser_set_precision(parser, *parser_next(parser), precision);
        parser_expect(parser, ";");
        return;
    }
    struct qualified qualified = read_qualifiers(parser);
    const struct token *at = parser->at;
    if (at->kind != TOKEN_WORD || token_is_any(at[1], ", ;")) { /* it only qualifies what is declared elsewhere */
        while (parser->at->kind == TOKEN_WORD || token_is(*parser->at, ","))
            parser_next(parser);
        parser_expect(parser, ";");
    } else if (token_is(at[1], "{") && !token_is(*at, "struct")) {
        read_block(parser, qualified);
    } else {
        struct type type = read_qualified_type(parser, qualified);
        at = parser->at;
        if (at->kind == TOKEN_WORD && token_is(at[1], "(")) {
            parser->at += 2;
            read_function(parser, type, at);
        } else {
            read_variables(parser, qualified, type);
        }
    }
}

/* What the files that read a tree share. */
#pragma once

#include "base/map.h"
#include "glsl/syntax/tree.h"

/* One member is set. */
struct meaning {
    struct variable *variable;
    const struct function *function;
    const struct type *structure;
};

struct parser {
    struct tree *tree;
    const struct token *at; /* after a failure, it stays at the end */
    struct map names;       /* of struct meaning */
    struct map precisions;  /* the defaults, by the type's name */
    struct {
        struct hidden {
            void **slot, *before;
        } * items;
        size_t count;
    } hidden; /* what the open scopes have replaced in those */
    int depth;
    const struct function *function; /* whose body is being read; or NULL */
};

/* parser.c */

void parser_fail(struct parser *parser);
const struct token *parser_next(struct parser *parser);
bool parser_take(struct parser *parser, const char *spelling);
void parser_expect(struct parser *parser, const char *spelling);

/* Each call that gives true needs one of parser_leave. It fails where the code is nested too deeply. */
bool parser_enter(struct parser *parser);
void parser_leave(struct parser *parser);

/* A blank one for a name that the code does not declare. */
struct meaning parser_find(const struct parser *parser, struct token name);
void parser_declare(struct parser *parser, struct token name, struct meaning meaning);

void parser_set_precision(struct parser *parser, struct token type, enum precision precision);

/* For a type with no qualifier. */
enum precision parser_default_precision(struct parser *parser, const struct type *type);

/* A scope starts at some `hidden.count`. */
void parser_close_scope(struct parser *parser, size_t start);

/* Marks the expressions from this index on. */
void parser_fix_since(struct parser *parser, size_t first);

/* types.c */

bool parser_is_type(const struct parser *parser, struct token name);

/* Fills in all that follows from an expression's kind, its token and its operands. */
void parser_infer(struct parser *parser, struct expression *expression);

/* expressions.c. None of these gives NULL. */

struct expression *parser_expression(struct parser *parser);

/* One that ends at a comma. */
struct expression *parser_assignment(struct parser *parser);

/* declarations.c */

/* A type's name, or a struct, with any brackets. */
struct type parser_type(struct parser *parser);
bool parser_at_declaration(const struct parser *parser);

/* Through its semicolon, or a function's body. */
void parser_declaration(struct parser *parser);

/* statements.c */

/* From the opening brace of a function. */
void parser_body(struct parser *parser, struct function *function);

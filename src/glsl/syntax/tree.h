/* A stage's code as declarations and typed expressions. It is read for what it means, and not checked: the driver has
 * done that. What the reader does not know has BASE_UNKNOWN. */
#pragma once

#include "base/memory.h"
#include "glsl/parse/token.h"
#include "glsl/parse/version.h"

/* Some of a tree's tokens, with both ends. */
struct span {
    const struct token *first, *last;
};

/* Of two numbers, the later is the one that the other is converted to. */
enum base_type { BASE_UNKNOWN, BASE_BOOL, BASE_INT, BASE_UINT, BASE_FLOAT, BASE_DOUBLE, BASE_OPAQUE, BASE_STRUCT };

enum precision { PRECISION_NONE, PRECISION_LOW, PRECISION_MEDIUM, PRECISION_HIGH };

/* A scalar, a vector and a matrix are told apart only by the name, which only a declared type is sure to have. */
struct type {
    enum base_type base;
    enum precision precision;
    const struct token *name;
    const struct variable *members;
    int dimensions;   /* of an array */
    struct span size; /* of its first; no tokens if it is not written */
    double length;    /* NaN if that is not plain */
};

enum storage { STORAGE_LOCAL, STORAGE_GLOBAL, STORAGE_PARAMETER, STORAGE_UNIFORM, STORAGE_INPUT, STORAGE_OUTPUT };

struct variable {
    const struct token *name;
    struct type type;
    enum storage storage;
    bool copied_in, copied_out; /* of a parameter */
    bool constant, in_block, loop_index, used;
    size_t writes;
    double value; /* of a constant; NaN if it is not plain */
    const struct expression *initialiser;
    const struct token *end;   /* of its declarator */
    const struct token *start; /* optional: after this, a statement can give it its first value */
    struct variable *next;     /* member or parameter */
};

struct function {
    const struct token *name;
    struct type type;
    struct variable *parameters;
    struct span body; /* its braces; no tokens for a prototype */
    bool ends_in_return;
    const struct function *overload; /* an earlier one of its name */
};

enum expression_kind {
    EXPRESSION_LITERAL,
    EXPRESSION_NAME,
    EXPRESSION_MEMBER, /* or a swizzle */
    EXPRESSION_INDEX,
    EXPRESSION_GROUP, /* in parentheses */
    EXPRESSION_UNARY,
    EXPRESSION_BINARY,
    EXPRESSION_CHOICE,
    EXPRESSION_ASSIGNMENT,
    EXPRESSION_CONSTRUCTOR,
    EXPRESSION_BUILT_IN, /* a call */
    EXPRESSION_CALL,
    EXPRESSION_OTHER,
};

struct expression {
    enum expression_kind kind;
    struct span span;
    const struct token *token; /* its operator or its name */
    struct type type;
    struct expression *parent, *operands, *next; /* the first operand, and the one after this */
    size_t operand_count;
    struct variable *variable; /* optional: the one that it is, or is a part of */
    const struct type *stored; /* optional: that of the variable or the result that it is the value for */
    bool constant;
    bool loop_constant; /* it is made of constants and loop indices */
    bool side_effects;
    bool written;
    bool fixed; /* the language wants it as it is: it must be constant, or is part of a counted loop's header */
};

struct loop {
    const struct token *keyword;
    struct span body;
    bool counted; /* it has the form that appendix A of ES 1.00 asks for */
};

struct tree {
    /* Set these three, and zero the rest. */
    struct version version;
    bool default_precision_high; /* as where a host's text says so; otherwise it is as the specification has it */
    bool vertex, fragment;

    struct {
        struct token *items; /* an operator is one token, and TOKEN_END is the last */
        size_t count;
    } tokens;
    struct {
        struct expression **items; /* each comes after its operands */
        size_t count;
    } expressions;
    struct {
        struct variable **items; /* but for members */
        size_t count;
    } variables;
    struct {
        struct function **items;
        size_t count;
    } functions;
    struct {
        struct loop *items;
        size_t count;
    } loops;
    const struct token *lacks_precision; /* optional: the first type that needs one, and has no default */
    const struct token *unread;          /* optional: where the reading failed */
    struct arena arena;
};

/* Takes preprocessed text, which must outlive the tree. Whether or not it succeeds, the arena is to be finished. */
bool tree_read(struct tree *tree, const char *text);

static inline bool type_is_whole(struct type type)
{
    return !type.dimensions && (type.base == BASE_INT || type.base == BASE_UINT);
}

static inline bool type_is_float(struct type type)
{
    return !type.dimensions && type.base == BASE_FLOAT;
}

/* The base of a built-in type, or of what a sampler's or an image's texels are. BASE_UNKNOWN for any other word. */
enum base_type type_base_of(struct token name);
enum base_type type_texel_of(struct token name);

/* Whether a built-in function reads a texture or an image. */
bool function_reads_texels(struct token name);

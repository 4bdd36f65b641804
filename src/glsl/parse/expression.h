/* Arithmetic in C's notation, as #if lines, loop bounds and the settings of shader packages have it. */
#pragma once

#include "glsl/parse/token.h"

/* NaN stands for what is not known, and for text that is no expression. */
struct expression_scope {
    /* Optional: the value of a name, which may have had a $ before it. It may read further expressions in this scope.
     */
    double (*value_of)(struct expression_scope *scope, struct token name);
    /* Only for #if, where division is of whole numbers too: whether a macro is defined. */
    double (*defined)(struct expression_scope *scope, struct token name);
    void *user;
    int depth, steps; /* start at zero; they bound the work */
};

/* Reads one expression, and stops before the first token that cannot continue it. */
double expression_read(struct tokenizer *tokenizer, struct expression_scope *scope);

/* The same for one with no operator outside its parentheses, which keeps its value wherever a macro puts it. */
double expression_read_operand(struct tokenizer *tokenizer, struct expression_scope *scope);

enum { EXPRESSION_MAX_VALUES = 16 };

/* Reads a number, or a constructor such as vec2(1, 0.5). Returns how many numbers it lists; 0 if it is neither. */
size_t expression_read_values(struct tokenizer *tokenizer, double out[EXPRESSION_MAX_VALUES]);

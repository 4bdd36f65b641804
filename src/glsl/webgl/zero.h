/* The types of a shader's variables, and the statements that set one to zero. */
#pragma once

#include "base/buffer.h"
#include "glsl/parse/token.h"

struct zero_struct;

struct zero_variable {
    struct token type, name;
    const struct zero_struct *structure; /* NULL for a scalar, a vector or a matrix */
    const char *brackets;                /* "", or all of an array's */
    double length;                       /* of an array; NaN if it is not known */
};

struct zero_struct {
    const struct zero_variable *members;
    size_t count; /* 0 if they are not known */
};

/* Whether the word is the type of a scalar, a vector or a matrix. */
bool zero_is_basic(struct token word);

/* Appends statements on one line. One that is too large to spell out is copied from a variable that is never written,
 * which Mesa keeps at zero; without `copies`, as in ES 1.00, it is left alone. */
void zero_append(struct buffer *out, const struct zero_variable *variable, bool copies);

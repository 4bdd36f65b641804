/* Reads a shader's code token by token, and remembers what its names stand for. The body of each macro is read too, by
 * a scanner of its own. */
#pragma once

#include "base/map.h"
#include "base/memory.h"
#include "glsl/webgl/zero.h"

/* What is known of a name so far. */
struct symbol {
    const struct zero_struct *structure;
    bool varies;      /* it is a function, or a global that is not const */
    bool macro;       /* the rest is for a macro */
    const char *body; /* from just after its name */
    bool is_type;     /* of a scalar, a vector or a matrix */
    bool ends_statements;
    int braces;          /* how many more it opens than it closes */
    const char *opening; /* if it ends in a function's header: the statements to start the function with */
};

struct scanner;

struct symbols {
    struct map by_name;
    struct arena *arena;
    void (*scan_macro)(struct scanner *body, struct symbol *macro);
    void *user;
};

enum { SCANNER_MAX_BRANCHES = 64 };

/* Set the first two members, zero the rest, and advance once. */
struct scanner {
    struct symbols *symbols;
    struct tokenizer tokenizer;
    bool in_macro;
    struct token token, previous, before_previous; /* precision qualifiers are passed over */
    size_t directives;                             /* passed so far */
    int depth;                                     /* of braces; the caller counts them */
    int branches;                                  /* open conditionals. Each branch starts at the same depth. */
    int branch_depths[SCANNER_MAX_BRANCHES];
};

void scanner_advance(struct scanner *scanner);
bool scanner_take(struct scanner *scanner, const char *spelling);

/* From an opening brace to after its partner. */
void scanner_skip_braces(struct scanner *scanner);

/* A blank one for a name that is new, or a token that is no name. */
const struct symbol *scanner_find(const struct scanner *scanner, struct token name);
struct symbol *scanner_define(const struct scanner *scanner, struct token name);

bool scanner_is_type(const struct scanner *scanner, struct token word);

/* Whether the word, or anything that it expands to, can differ from one run of the shader to the next. */
bool scanner_varies(const struct scanner *scanner, struct token word);

/* Reads a type that scanner_is_type accepts; or a variable's name. Each takes the brackets after it. */
struct zero_variable scanner_read_type(struct scanner *scanner);
struct zero_variable scanner_read_name(struct scanner *scanner, struct zero_variable type);

/* From `struct` to after the closing brace. */
void scanner_read_struct(struct scanner *scanner);

/* Changes to a stage's tokens, and the sites that they make. */
#pragma once

#include "base/text.h"
#include "glsl/portable/desc.h"
#include "glsl/syntax/tree.h"

struct insertion {
    const char *text;
    struct insertion *next;
};

/* What is added later lies further from the token. */
struct token_edit {
    struct insertion *before, *after, *last_after;
    const char *instead; /* optional */
};

struct editor {
    const struct portable_desc *desc;
    struct source source;     /* the stage, line for line as the tree has it */
    const char *live;         /* its text without the branches that are not taken */
    struct tree tree;         /* whose arena serves the edits too */
    struct token_edit *edits; /* one for each token */
    struct buffer ending;     /* lines that go after all others */
};

#define EDITOR_FORMAT(editor, ...) text_format(&(editor)->tree.arena, __VA_ARGS__)

/* For "%.*s". */
#define SPELT(token) (int)(token)->length, (token)->text

/* Whether the token is on a line of a file, and not on one that glshot made. */
bool editor_is_written(const struct editor *editor, const struct token *token);

/* `line` counts from 0 in the source. The message is copied, and the hint is not. */
struct portable_note editor_note(const struct editor *editor, size_t line, const char *message, const char *hint);

/* Gives the site's number as a float in GLSL. It is the last site again if that has the same line and message. */
const char *editor_site(struct editor *editor, const struct token *token, const char *message, const char *hint);

void editor_before(struct editor *editor, const struct token *token, const char *text);
void editor_after(struct editor *editor, const struct token *token, const char *text);
void editor_replace(struct editor *editor, const struct token *token, const char *text);

/* Makes `function(expression, more)`. */
void editor_wrap(struct editor *editor, const struct expression *expression, const char *function, const char *more);

/* Makes a call one of another function, which takes the site last. */
void editor_redirect(struct editor *editor, const struct expression *call, const char *function, const char *site);

/* Makes `a += b` into `a = function(a + (b), site)`. */
void editor_wrap_compound(struct editor *editor, const struct expression *assignment, const char *function,
                          const char *site);

/* Whether that can be done. */
bool editor_is_plain_compound(const struct expression *expression);

/* The tokens as they were written, on one line. */
const char *editor_spell(struct editor *editor, struct span span);

/* Appends a token with its edits. */
void editor_append(const struct editor *editor, const struct token *token, struct buffer *out);

/* The ways. */
void half_add_sites(struct editor *editor);
void unset_add_sites(struct editor *editor);
void undefined_add_sites(struct editor *editor);
void finite_add_sites(struct editor *editor);
void rules_check(struct editor *editor);

/* The one reader of GLSL text. It allocates nothing, accepts any bytes, and runs no directive or macro. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum token_kind {
    TOKEN_END,
    TOKEN_WORD,
    TOKEN_NUMBER,
    TOKEN_STRING, /* with its quotes; the line's end closes one too */
    TOKEN_SYMBOL, /* one byte, or ## */
    TOKEN_COMMENT,
    TOKEN_DIRECTIVE, /* the # that starts one */
};

struct token {
    enum token_kind kind;
    bool in_directive;
    const char *text; /* where it stands in the text that is being read, so no NUL ends it */
    size_t length;
    size_t line; /* on which it starts, from 0 */
};

/* Set `at`, and zero the rest. A copy reads on by itself, which is the way to look ahead. */
struct tokenizer {
    const char *at;
    size_t line;
    bool mid_line, in_directive;
};

/* At the end of the text, these give TOKEN_END again and again. */
struct token token_next(struct tokenizer *tokenizer);
struct token token_next_or_comment(struct tokenizer *tokenizer);

struct token token_peek(const struct tokenizer *tokenizer);

/* Reads the next token only if it is spelt so. */
bool token_take(struct tokenizer *tokenizer, const char *spelling);

/* Reads the rest of the directive that the last token was in. */
void token_skip_directive(struct tokenizer *tokenizer);

struct token token_first(const char *text);
bool token_is(struct token token, const char *text);
bool token_equal(struct token a, struct token b);

/* The list has a space between its spellings. */
bool token_is_any(struct token token, const char *list);

/* Where a token first stands in the text, outside comments; NULL if nowhere. */
const char *token_find(const char *text, const char *spelling);

/* What follows the directive's name, if the line is that directive; otherwise NULL. */
const char *token_directive(const char *line, const char *name);

/* Whether the line is an #if of any kind. */
bool token_opens_branch(const char *line);

/* The length of the line ending, or of the no-break space, that starts here; 0 if none does. */
size_t token_newline_length(const char *text);
size_t token_no_break_length(const char *text);

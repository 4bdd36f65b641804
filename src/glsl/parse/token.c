#include "glsl/parse/token.h"

#include <string.h>

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_word_character(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || is_digit(c);
}

size_t token_newline_length(const char *text)
{
    return text[0] == '\r' ? 1 + (text[1] == '\n') : text[0] == '\n';
}

size_t token_no_break_length(const char *text)
{
    return text[0] == '\xc2' && text[1] == '\xa0' ? 2 : 0;
}

/* Passes one byte, one line ending, or a backslash with the line ending that it cancels. */
static void advance(struct tokenizer *tokenizer)
{
    bool backslash = *tokenizer->at == '\\';
    size_t newline = token_newline_length(tokenizer->at + backslash);
    tokenizer->at += newline ? newline + backslash : 1;
    tokenizer->line += newline > 0;
}

static void skip_space(struct tokenizer *tokenizer)
{
    for (;; advance(tokenizer)) {
        const char *at = tokenizer->at;
        if (*at == ' ' || *at == '\t' || *at == '\f' || *at == '\v' || (*at == '\\' && token_newline_length(at + 1)))
            continue;
        if (token_newline_length(at))
            tokenizer->mid_line = tokenizer->in_directive = false;
        else if (token_no_break_length(at))
            tokenizer->at++;
        else
            return;
    }
}

/* Stops at the end of the line, or after `closer`. */
static void skip_in_line(struct tokenizer *tokenizer, char closer)
{
    while (*tokenizer->at && *tokenizer->at != closer && !token_newline_length(tokenizer->at))
        advance(tokenizer);
    tokenizer->at += closer && *tokenizer->at == closer;
}

static void skip_block_comment(struct tokenizer *tokenizer)
{
    while (*tokenizer->at && !(tokenizer->at[0] == '*' && tokenizer->at[1] == '/'))
        advance(tokenizer);
    tokenizer->at += *tokenizer->at ? 2 : 0;
}

static const char *number_end(const char *at)
{
    bool hexadecimal = at[0] == '0' && (at[1] == 'x' || at[1] == 'X');
    for (at++;; at++) {
        bool exponent_sign = (*at == '+' || *at == '-') && !hexadecimal && (at[-1] == 'e' || at[-1] == 'E');
        if (!is_word_character(*at) && *at != '.' && !exponent_sign)
            return at;
    }
}

static enum token_kind skip_token(struct tokenizer *tokenizer)
{
    const char *at = tokenizer->at;
    if (!*at)
        return TOKEN_END;
    tokenizer->at++;
    if (is_digit(*at) || (*at == '.' && is_digit(at[1]))) {
        tokenizer->at = number_end(at);
        return TOKEN_NUMBER;
    }
    if (is_word_character(*at)) {
        while (is_word_character(*tokenizer->at))
            tokenizer->at++;
        return TOKEN_WORD;
    }
    if (*at == '/' && (at[1] == '/' || at[1] == '*')) {
        tokenizer->at++;
        if (at[1] == '/')
            skip_in_line(tokenizer, '\0');
        else
            skip_block_comment(tokenizer);
        return TOKEN_COMMENT;
    }
    if (*at == '"') {
        skip_in_line(tokenizer, '"');
        return TOKEN_STRING;
    }
    if (*at == '#' && at[1] == '#')
        tokenizer->at++;
    else if (*at == '#' && !tokenizer->mid_line)
        return TOKEN_DIRECTIVE;
    return TOKEN_SYMBOL;
}

struct token token_next_or_comment(struct tokenizer *tokenizer)
{
    skip_space(tokenizer);
    struct token token = {.text = tokenizer->at, .line = tokenizer->line};
    token.kind = skip_token(tokenizer);
    token.length = (size_t)(tokenizer->at - token.text);
    tokenizer->mid_line |= token.kind != TOKEN_COMMENT;
    tokenizer->in_directive |= token.kind == TOKEN_DIRECTIVE;
    token.in_directive = tokenizer->in_directive;
    return token;
}

struct token token_next(struct tokenizer *tokenizer)
{
    for (;;) {
        struct token token = token_next_or_comment(tokenizer);
        if (token.kind != TOKEN_COMMENT)
            return token;
    }
}

struct token token_peek(const struct tokenizer *tokenizer)
{
    struct tokenizer ahead = *tokenizer;
    return token_next(&ahead);
}

bool token_take(struct tokenizer *tokenizer, const char *spelling)
{
    struct tokenizer ahead = *tokenizer;
    bool found = token_is(token_next(&ahead), spelling);
    if (found)
        *tokenizer = ahead;
    return found;
}

void token_skip_directive(struct tokenizer *tokenizer)
{
    for (struct tokenizer ahead = *tokenizer;; *tokenizer = ahead) {
        struct token token = token_next(&ahead);
        if (!token.kind || !token.in_directive || token.kind == TOKEN_DIRECTIVE)
            return;
    }
}

struct token token_first(const char *text)
{
    return token_next(&(struct tokenizer){.at = text});
}

bool token_is(struct token token, const char *text)
{
    return token.length && *token.text == *text && strncmp(token.text, text, token.length) == 0 && !text[token.length];
}

bool token_equal(struct token a, struct token b)
{
    return a.length == b.length && memcmp(a.text, b.text, a.length) == 0;
}

bool token_is_any(struct token token, const char *list)
{
    for (const char *at = list; token.length && (at = strchr(at, *token.text)); at++)
        if ((at == list || at[-1] == ' ') && strncmp(at, token.text, token.length) == 0 &&
            (at[token.length] == ' ' || !at[token.length]))
            return true;
    return false;
}

const char *token_find(const char *text, const char *spelling)
{
    /* Most texts lack the bytes altogether, which is much quicker to see. */
    if (!strstr(text, spelling))
        return NULL;
    struct tokenizer tokenizer = {.at = text};
    for (struct token token; (token = token_next(&tokenizer)).kind;)
        if (token_is(token, spelling))
            return token.text;
    return NULL;
}

const char *token_directive(const char *line, const char *name)
{
    struct tokenizer tokenizer = {.at = line};
    if (token_next(&tokenizer).kind != TOKEN_DIRECTIVE || !token_is(token_next(&tokenizer), name))
        return NULL;
    return token_next(&tokenizer).text;
}

bool token_opens_branch(const char *line)
{
    struct tokenizer tokenizer = {.at = line};
    return token_next(&tokenizer).kind == TOKEN_DIRECTIVE && token_is_any(token_next(&tokenizer), "if ifdef ifndef");
}

/* Words and numbers from the text of a model. Lines may end in LF, CRLF or CR. */
#pragma once

#include <stdbool.h>
#include <string.h>
#include <strings.h>

struct scanner {
    const char *start, *at; /* the text ends at a NUL */
};

struct word {
    const char *text;
    size_t length;
};

/* For "%.*s" in a message. */
#define WORD_SHOWN(word) (int)((word).length < 40 ? (word).length : 40), (word).text

/* It changes the text, which a NUL must follow. */
struct scanner scanner_start(char *text, size_t size);

/* Joins each line that ends in a backslash to the next, unless it is a comment. Lines keep their numbers. */
void scanner_join_continued(char *text, size_t size);

/* Counts from the start, so it is for messages only. */
int scanner_line(const struct scanner *scanner);

static inline bool scanner_is_space(char c)
{
    return (unsigned char)c <= ' ';
}

/* Moves to the next word of this line. False if there is none. */
static inline bool scanner_in_line(struct scanner *scanner)
{
    while (scanner_is_space(*scanner->at) && *scanner->at && *scanner->at != '\n')
        scanner->at++;
    return !scanner_is_space(*scanner->at);
}

/* Moves to the next word of any line. False at the end of the text. */
static inline bool scanner_in_text(struct scanner *scanner)
{
    while (scanner_is_space(*scanner->at) && *scanner->at)
        scanner->at++;
    return *scanner->at;
}

/* Moves to the end of this line. */
void scanner_skip_line(struct scanner *scanner);

/* The next word of this line; empty if there is none. */
struct word scanner_word(struct scanner *scanner);

/* The rest of this line, trimmed. */
struct word scanner_rest(struct scanner *scanner);

/* Takes the next word of this line if it is a number: the nearest double, which may be NaN or infinite. The decimal
 * mark may be a comma. */
bool scanner_number(struct scanner *scanner, double *out);

/* Takes up to `most` numbers, and returns how many. */
size_t scanner_numbers(struct scanner *scanner, double *out, size_t most);

/* Whether a word, in any letter case, is this one. */
static inline bool word_is(struct word word, const char *text)
{
    size_t length = strlen(text);
    return word.length == length && (memcmp(word.text, text, length) == 0 || strncasecmp(word.text, text, length) == 0);
}

/* Whether a word, in any letter case, is in a list such as "red r". The list is in lower case. */
bool word_in(struct word word, const char *list);

/* Without the quotes that enclose it, if any. */
struct word word_unquoted(struct word word);

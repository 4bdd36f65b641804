/* Strings: formatting, numbers, spelling suggestions and quoting. */
#pragma once

#include <stdint.h>

#include "base/buffer.h"
#include "base/memory.h"

__attribute__((format(printf, 2, 3), returns_nonnull)) char *text_format(struct arena *arena, const char *format, ...);

bool text_equal(const char *a, const char *b);
bool text_starts_with(const char *text, const char *prefix);
bool text_ends_with(const char *text, const char *suffix);

/* "" for a count of one, otherwise "s". */
const char *text_plural(size_t count);

/* Reads the whole of text as a finite number. */
bool text_to_number(const char *text, double *out);

/* Appends the shortest spelling that reads back as exactly this number. */
void text_append_number(struct buffer *out, double number);

/* Appends text so that a POSIX shell reads it as one word. */
void text_append_shell_word(struct buffer *out, const char *text);

/* Reads the character that UTF-8 text starts with. Returns its length, or 0 if it is not valid. */
size_t text_character(const char *start, uint32_t *out);

/* Appends text as valid UTF-8 with no control characters but tab and newline. Anything else becomes U+FFFD. */
void text_append_printable(struct buffer *out, const char *text);

/* Any bytes as printable ASCII, with %XX for the others and for %. */
char *text_escape(struct arena *arena, const char *text);

/* Undoes that, or a URI's percent-encoding, in place. Returns the new length. */
size_t text_unescape(char *text);

/* Finds line number `line`, counted from 1, without its ending. Past the end, the line is empty. */
const char *text_line(const char *text, int line, int *length);

/* Looks for the known name that a mistyped word most likely stands for. Set `word`, zero the rest, offer each name. */
struct suggestion {
    const char *word;
    const char *best; /* NULL while nothing is near enough */
    int distance;
};

void suggestion_offer(struct suggestion *suggestion, const char *name);

/* A list of strings that it owns. A zeroed list is empty and ready. */
struct strings {
    char **items;
    size_t count;
};

void strings_add(struct strings *list, const char *text);
bool strings_contain(const struct strings *list, const char *text);

/* Appends each string with its NUL, as for another process; and adds the strings that are so packed. */
void strings_pack(const struct strings *list, struct buffer *out);
void strings_unpack(struct strings *list, const char *packed, size_t size);
void strings_sort(struct strings *list);

/* Sorts the list, and drops repeats. */
void strings_sort_unique(struct strings *list);

void strings_finish(struct strings *list);

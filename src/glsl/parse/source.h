/* A stage's text as lines that know where they came from. An edit adds whole lines or changes one within itself, so a
 * driver's line numbers always lead back to the user's. */
#pragma once

#include "base/error.h"
#include "base/memory.h"

/* Bytes that an edit has added to a line, from an offset in the edited text. */
struct source_span {
    size_t offset, length;
};

struct source_line {
    const char *text;
    struct place place;              /* no file for a line that glshot made */
    const struct source_span *added; /* optional; in order, and ended by an empty one */
};

/* A zeroed source is empty and ready. */
struct source {
    struct source_line *lines;
    size_t count;
    struct source_line version; /* the first #version line, which is left out of `lines`; NULL text if none */
    size_t preamble;            /* the lines that must come before any declaration: up to the last #extension */
    struct error *deferred;
    size_t deferred_count;
};

/* A copy in which every line ending is a newline, and comments and no-break spaces are spaces. */
char *source_clean(struct arena *arena, const char *text);

/* The text must outlive the source. */
void source_add_line(struct source *source, const char *text, struct place place);

/* Adds each line of text as a line that glshot made. */
void source_add_text(struct source *source, struct arena *arena, const char *text);
void source_copy_lines(struct source *to, const struct source *from, size_t first, size_t end);

/* Gives `source` the lines of `edited` in place of its own, and finishes `edited`. */
void source_take_lines(struct source *source, struct source *edited);

struct source_edit {
    size_t offset; /* in the text that source_join gives */
    const char *text;
    enum edit_kind { EDIT_INSERT, EDIT_REPLACE_BYTE, EDIT_LINE_BEFORE } kind;
    size_t order; /* for source_apply's own use */
};

/* Edits at one offset are made in the order given. A source is edited so only once. */
void source_apply(struct source *source, struct source_edit *edits, size_t count, struct arena *arena);

/* The user's own column, from 1, for an offset in the line's text. */
int source_column(const struct source_line *line, size_t offset);

const char *source_join(const struct source *source, struct arena *arena);
void source_finish(struct source *source);

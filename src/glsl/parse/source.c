#include "glsl/parse/source.h"

#include <stdlib.h>
#include <string.h>

#include "glsl/parse/token.h"

static char *copy_clean(char *out, const char *from, const char *end, bool blank)
{
    while (from < end) {
        size_t newline = token_newline_length(from);
        *out++ = (char)(newline ? '\n' : blank ? ' ' : *from);
        from += newline ? newline : 1;
    }
    return out;
}

char *source_clean(struct arena *arena, const char *text)
{
    char *clean = arena_strdup(arena, text), *out = clean;
    struct tokenizer tokenizer = {.at = text};
    struct token token;
    do {
        token = token_next_or_comment(&tokenizer);
        while (text < token.text) {
            size_t no_break = token_no_break_length(text), newline = token_newline_length(text);
            *out++ = (char)(no_break ? ' ' : newline ? '\n' : *text);
            text += no_break + newline ? no_break + newline : 1;
        }
        text = tokenizer.at;
        out = copy_clean(out, token.text, text, token.kind == TOKEN_COMMENT);
    } while (token.kind);
    *out = '\0';
    return clean;
}

void source_add_line(struct source *source, const char *text, struct place place)
{
    *ARRAY_PUSH(source->lines, source->count) = (struct source_line){text, place};
}

void source_add_text(struct source *source, struct arena *arena, const char *text)
{
    char *rest = arena_strdup(arena, text);
    for (const char *line; (line = strsep(&rest, "\n"));)
        source_add_line(source, line, NOWHERE);
}

void source_copy_lines(struct source *to, const struct source *from, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++)
        *ARRAY_PUSH(to->lines, to->count) = from->lines[i];
}

void source_take_lines(struct source *source, struct source *edited)
{
    free(source->lines);
    source->lines = edited->lines;
    source->count = edited->count;
    edited->lines = NULL;
    source_finish(edited);
}

static int earlier_first(const void *a, const void *b)
{
    const struct source_edit *first = a, *second = b;
    if (first->offset != second->offset)
        return first->offset < second->offset ? -1 : 1;
    bool replaces = first->kind == EDIT_REPLACE_BYTE;
    if (replaces != (second->kind == EDIT_REPLACE_BYTE))
        return replaces ? 1 : -1;
    return first->order < second->order ? -1 : 1;
}

/* `start` is the line's own offset. */
static void add_edited(struct source *out, struct source_line line, size_t start, const struct source_edit *edits,
                       size_t count, struct arena *arena)
{
    struct buffer text = {0};
    struct source_span *added = arena_zeroed(arena, count + 1, sizeof *added);
    const char *rest = line.text;
    line.added = added;
    for (const struct source_edit *edit = edits; edit < edits + count; edit++) {
        const char *at = line.text + (edit->offset - start);
        bool replaces = edit->kind == EDIT_REPLACE_BYTE;
        if (edit->kind == EDIT_LINE_BEFORE) {
            source_add_text(out, arena, edit->text);
            continue;
        }
        buffer_append(&text, rest, (size_t)(at - rest));
        *added++ = (struct source_span){text.size + replaces, strlen(edit->text) - replaces};
        buffer_puts(&text, edit->text);
        rest = at + replaces;
    }
    buffer_puts(&text, rest);
    line.text = arena_adopt(arena, buffer_take(&text));
    *ARRAY_PUSH(out->lines, out->count) = line;
}

void source_apply(struct source *source, struct source_edit *edits, size_t count, struct arena *arena)
{
    if (!count)
        return;
    for (size_t i = 0; i < count; i++)
        edits[i].order = i;
    qsort(edits, count, sizeof *edits, earlier_first);
    struct source out = {0};
    for (size_t i = 0, start = 0, next = 0; i < source->count; i++) {
        size_t end = start + strlen(source->lines[i].text) + 1, first = next;
        while (next < count && edits[next].offset < end)
            next++;
        if (next > first)
            add_edited(&out, source->lines[i], start, edits + first, next - first, arena);
        else
            source_copy_lines(&out, source, i, i + 1);
        start = end;
    }
    source_take_lines(source, &out);
}

int source_column(const struct source_line *line, size_t offset)
{
    size_t own = offset;
    for (const struct source_span *span = line->added; span && span->length && span->offset < offset; span++)
        own -= offset - span->offset < span->length ? offset - span->offset : span->length;
    return (int)own + 1;
}

const char *source_join(const struct source *source, struct arena *arena)
{
    struct buffer text = {0};
    for (size_t i = 0; i < source->count; i++) {
        buffer_puts(&text, source->lines[i].text);
        buffer_puts(&text, "\n");
    }
    return arena_adopt(arena, buffer_take(&text));
}

void source_finish(struct source *source)
{
    free(source->lines);
    free(source->deferred);
    *source = (struct source){0};
}

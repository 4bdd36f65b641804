#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

/* Arguments may point into *err, so it is replaced only at the end. */
__attribute__((format(printf, 4, 0))) static void fill(struct error *err, enum error_kind kind, struct place place,
                                                       const char *format, va_list args)
{
    struct error made = {.kind = kind, .line = place.line, .column = place.column};
    snprintf(made.file, sizeof made.file, "%s", place.file ? place.file : "");
    vsnprintf(made.message, sizeof made.message, format, args);
    *err = made;
}

void error_fill(struct error *err, enum error_kind kind, struct place place, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    fill(err, kind, place, format, args);
    va_end(args);
}

void error_fill_hint(struct error *err, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    vsnprintf(err->hint, sizeof err->hint, format, args);
    va_end(args);
}

void error_add_detail(struct error *err, const char *format, ...)
{
    size_t used = strlen(err->detail);
    if (used > 0 && used + 1 < sizeof err->detail)
        err->detail[used++] = '\n';
    va_list args;
    va_start(args, format);
    vsnprintf(err->detail + used, sizeof err->detail - used, format, args);
    va_end(args);
}

bool error_relocate(struct error *err, struct place place)
{
    if (!place.file || err->line > 0 || text_equal(place.file, err->file))
        return false;
    struct error old = *err;
    error_fill(err, old.kind, place, "%s%s%s", old.file, *old.file ? ": " : "", old.message);
    memcpy(err->detail, old.detail, sizeof old.detail);
    memcpy(err->hint, old.hint, sizeof old.hint);
    return false;
}

void error_describe(const struct error *err, struct buffer *out)
{
    struct buffer raw = {0};
    if (*err->file) {
        buffer_printf(&raw, "%s:", err->file);
        if (err->line > 0)
            buffer_printf(&raw, "%d:", err->line);
        if (err->line > 0 && err->column > 0)
            buffer_printf(&raw, "%d:", err->column);
        buffer_puts(&raw, " ");
    }
    if (err->kind == ERROR_WARNING || err->kind == ERROR_OMISSION)
        buffer_puts(&raw, err->kind == ERROR_WARNING ? "warning: " : "incomplete: ");
    buffer_puts(&raw, err->message);
    for (const char *line = err->detail; *line;) {
        int length = (int)strcspn(line, "\r\n");
        buffer_printf(&raw, "\n  %.*s", length, line);
        line += length;
        line += strspn(line, "\r\n");
    }
    if (*err->hint)
        buffer_printf(&raw, "\n  hint: %s", err->hint);
    text_append_printable(out, buffer_text(&raw));
    buffer_finish(&raw);
}

bool warnings_add(struct warnings *warnings, const struct error *warning)
{
    /* No number of other warnings may hide that a picture is incomplete, or in which ways. */
    bool is_first_such = warning->kind == ERROR_OMISSION;
    for (size_t i = 0; i < warnings->count; i++)
        is_first_such &= warnings->items[i].warning != warning->warning;
    if (warnings->count >= MOST_WARNINGS && !is_first_such)
        return false;
    for (size_t i = 0; i < warnings->count; i++) {
        const struct error *seen = &warnings->items[i];
        if (seen->line == warning->line && text_equal(seen->message, warning->message) &&
            text_equal(seen->file, warning->file))
            return false;
    }
    *ARRAY_PUSH(warnings->items, warnings->count) = *warning;
    return true;
}

void warnings_add_all(struct warnings *warnings, const struct warnings *more)
{
    for (size_t i = 0; i < more->count; i++)
        warnings_add(warnings, &more->items[i]);
}

bool warning_is_omission(enum warning kind)
{
    static const bool classes[] = {
#define WARNING(name, incomplete) [WARNING_##name] = (incomplete),
#include "base/warnings.def"
#undef WARNING
    };
    return classes[kind];
}

void warnings_note(struct warnings *warnings, enum warning kind, struct place place, const char *hint,
                   const char *format, ...)
{
    struct error warning;
    va_list args;
    va_start(args, format);
    fill(&warning, warning_is_omission(kind) ? ERROR_OMISSION : ERROR_WARNING, place, format, args);
    va_end(args);
    warning.warning = kind;
    if (hint)
        error_fill_hint(&warning, "%s", hint);
    warnings_add(warnings, &warning);
}

bool warnings_have_omission(const struct warnings *warnings)
{
    for (size_t i = 0; i < warnings->count; i++)
        if (warnings->items[i].kind == ERROR_OMISSION)
            return true;
    return false;
}

bool warnings_refuse(struct warnings *warnings, enum error_kind least, struct error *err)
{
    for (size_t i = 0; i < warnings->count; i++) {
        if (warnings->items[i].kind < least)
            continue;
        *err = warnings->items[i];
        err->kind = ERROR_INPUT;
        memmove(&warnings->items[i], &warnings->items[i + 1], (--warnings->count - i) * sizeof *err);
        return false;
    }
    return true;
}

void warnings_finish(struct warnings *warnings)
{
    free(warnings->items);
    *warnings = (struct warnings){0};
}

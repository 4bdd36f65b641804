#include "base/files/numbered.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

#include "base/files/file.h"

#define DIGITS "0123456789"

const char *numbered_parse(struct arena *arena, const char *text, struct numbered *out)
{
    enum { MOST_DIGITS = 32 };
    char *plain = arena_zeroed(arena, strlen(text) + 1, 1);
    bool stray = false;
    *out = (struct numbered){.before = plain};
    for (const char *c = text; *c; c++) {
        size_t length = *c == '%' ? strspn(c + 1, DIGITS) : 0;
        if (*c != '%' || c[1 + length] != 'd') {
            stray |= *c == '%' && c[1] != '%';
            *plain++ = *c;
            c += *c == '%' && c[1] == '%';
            continue;
        }
        long digits = strtol(c + 1, NULL, 10);
        if (out->after)
            return "has more than one frame number";
        if ((length && c[1] != '0') || digits > MOST_DIGITS)
            return "pads its frame number with spaces, or to more than 32 digits";
        out->digits = (int)digits;
        *plain++ = '\0';
        out->after = plain;
        c += 1 + length;
    }
    if (!out->after)
        out->before = text;
    return out->after && stray ? "has a percent sign that is not a frame number" : NULL;
}

char *numbered_name(struct arena *arena, const struct numbered *name, size_t frame)
{
    return text_format(arena, "%s%0*zu%s", name->before, name->digits, frame, name->after);
}

static bool parse_path(struct arena *arena, const char *path, struct numbered *out)
{
    if (!strchr(path, '%') || file_exists(path))
        return false;
    const char *rest = path;
    for (const char *slash = path; (slash = strchr(slash, '/'));)
        if (file_is_folder(arena_strndup(arena, path, (size_t)(++slash - path))))
            rest = slash;
    if (numbered_parse(arena, rest, out) || !out->after)
        return false;
    out->before = text_format(arena, "%.*s%s", (int)(rest - path), path, out->before);
    return true;
}

bool numbered_is_pattern(const char *path)
{
    struct arena arena = {0};
    bool is_pattern = parse_path(&arena, path, &(struct numbered){0});
    arena_finish(&arena);
    return is_pattern;
}

static void append_literal(struct buffer *wildcards, const char *text)
{
    for (; *text; text++)
        buffer_printf(wildcards, "%s%c", strchr("\\*?[", *text) ? "\\" : "", *text);
}

/* Whether numbered_name gives this path, which begins and ends as the name does. */
static bool read_number(const struct numbered *name, const char *path, size_t *out)
{
    enum { MOST_DIGITS = 18 };
    const char *start = path + strlen(name->before);
    size_t length = strlen(start) - strlen(name->after);
    *out = 0;
    for (size_t i = 0; i < length; i++)
        *out = *out * 10 + (size_t)(start[i] - '0');
    size_t width = name->digits ? (size_t)name->digits : 1;
    return strspn(start, DIGITS) >= length && (length == width || (length > width && *start != '0')) &&
           length <= strspn(start, "0") + MOST_DIGITS;
}

static int rising(const void *a, const void *b)
{
    return (*(const size_t *)a > *(const size_t *)b) - (*(const size_t *)a < *(const size_t *)b);
}

struct numbered_files numbered_find(struct arena *arena, const char *path)
{
    struct numbered_files files = {0};
    if (!parse_path(arena, path, &files.name))
        return (struct numbered_files){{path, ""}};
    struct buffer wildcards = {0};
    append_literal(&wildcards, files.name.before);
    buffer_puts(&wildcards, "[0-9]*");
    append_literal(&wildcards, files.name.after);
    glob_t found = {0};
    if (glob(buffer_text(&wildcards), GLOB_NOSORT, NULL, &found) == GLOB_NOSPACE)
        memory_exhausted();
    files.numbers = arena_zeroed(arena, found.gl_pathc, sizeof *files.numbers);
    for (size_t i = 0; i < found.gl_pathc; i++)
        files.count += read_number(&files.name, found.gl_pathv[i], &files.numbers[files.count]);
    qsort(files.numbers, files.count, sizeof *files.numbers, rising);
    globfree(&found);
    buffer_finish(&wildcards);
    return files;
}

#include "glsl/rewrite/library.h"

#include "base/text.h"
#include "glsl/parse/token.h"

static bool starts_directive(const struct source *source, size_t index)
{
    return token_first(source->lines[index].text).kind == TOKEN_DIRECTIVE;
}

/* The line after a directive, or after a run of code. */
static size_t end_of_run(const struct source *source, size_t first)
{
    bool directive = starts_directive(source, first);
    size_t end = first + 1;
    while (end < source->count &&
           (text_ends_with(source->lines[end - 1].text, "\\") || (!directive && !starts_directive(source, end))))
        end++;
    return end;
}

/* Copies the lines, with a macro before each run that has some of the file's code. */
static struct place mark_runs(const struct source *source, const char *path, bool only_braces, struct source *out)
{
    struct place start = NOWHERE;
    for (size_t first = 0, end; first < source->count; first = end) {
        end = end_of_run(source, first);
        for (size_t i = first; i < end && !starts_directive(source, first); i++) {
            const struct source_line *line = &source->lines[i];
            if (!line->place.file || !text_equal(line->place.file, path) ||
                (only_braces ? !token_find(line->text, "{") : !token_first(line->text).kind))
                continue;
            source_add_line(out, "#define GLSHOT_HAS_CODE", NOWHERE);
            start = start.file ? start : line->place;
            break;
        }
        source_copy_lines(out, source, first, end);
    }
    return start;
}

struct place library_require_code(struct source *source, const char *path, struct arena *arena)
{
    struct source out = {0};
    struct place start = mark_runs(source, path, true, &out);
    if (!start.file) {
        source_finish(&out);
        start = mark_runs(source, path, false, &out);
    }
    if (start.file)
        source_add_text(&out, arena, "#ifndef GLSHOT_HAS_CODE\n#error " LIBRARY_UNCHECKED "\n#endif");
    source_take_lines(source, &out);
    return start;
}

/* index.html: the files in page/, with the results inside as JSON. */
#include <string.h>

#include "app/suite/report/formats.h"
#include "app/suite/report/json.h"
#include "base/files/embedded.h"
#include "base/files/path.h"
#include "base/text.h"

/* In JSON, a < can only be within a string, where an escape means the same and cannot end the script. */
static void append_json(const json_t *value, struct buffer *out)
{
    struct buffer text = {0};
    json_append_to(&text, value, JSON_COMPACT | JSON_ENSURE_ASCII | JSON_ENCODE_ANY);
    for (const char *c = buffer_text(&text); *c; c++)
        buffer_append(out, *c == '<' ? "\\u003c" : c, *c == '<' ? strlen("\\u003c") : 1);
    buffer_finish(&text);
}

/* In index.html, {{NAME}} stands for one of the other files, or for `results` or `place`. */
void report_html(const struct report *report, const char *folder, struct buffer *out)
{
    struct arena arena = {0};
    json_t *results = report_to_json(report);
    json_t *place = json_pack("{s:o, s:o}", "folder", json_text(path_relative(&arena, "", folder)), "back",
                              json_text(path_relative(&arena, folder, "")));
    const char *page = embedded_text("src/app/suite/page/index.html");
    for (const char *gap; (gap = strstr(page, "{{")); page = strstr(gap, "}}") + 2) {
        const char *name = arena_strndup(&arena, gap + 2, strcspn(gap + 2, "}"));
        buffer_append(out, page, (size_t)(gap - page));
        if (*path_extension(name))
            buffer_puts(out, embedded_text(text_format(&arena, "src/app/suite/page/%s", name)));
        else
            append_json(text_equal(name, "results") ? results : place, out);
    }
    buffer_puts(out, page);
    json_decref(results);
    json_decref(place);
    arena_finish(&arena);
}

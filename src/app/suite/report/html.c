/* index.html: the files in page/, with the results inside as JSON. */
#include <string.h>

#include "app/suite/report/formats.h"
#include "base/files/embedded.h"
#include "base/files/path.h"

/* In JSON, a < can only be within a string, where an escape means the same and cannot end the script. */
static void append_json(const json_t *value, struct buffer *out)
{
    struct buffer text = {0};
    json_append_to(&text, value, JSON_COMPACT | JSON_ENSURE_ASCII | JSON_ENCODE_ANY);
    for (char *rest = text.data; rest;) {
        buffer_puts(out, strsep(&rest, "<"));
        buffer_puts(out, rest ? "\\u003c" : "");
    }
    buffer_finish(&text);
}

/* In index.html, {{NAME}} stands for one of the other files, or for `results` or `place`. */
void report_html(const struct report_content *content, struct buffer *out)
{
    struct arena *arena = content->report->arena;
    const char *folder = content->folder;
    json_t *place = json_pack("{s:o, s:o}", "folder", json_text(path_relative(arena, "", folder)), "back",
                              json_text(path_relative(arena, folder, "")));
    const char *page = embedded_text("src/app/suite/page/index.html");
    for (const char *gap; (gap = strstr(page, "{{")); page = strstr(gap, "}}") + 2) {
        const char *name = arena_strndup(arena, gap + 2, strcspn(gap + 2, "}"));
        buffer_append(out, page, (size_t)(gap - page));
        if (*path_extension(name))
            buffer_puts(out, embedded_text(text_format(arena, "src/app/suite/page/%s", name)));
        else
            append_json(text_equal(name, "results") ? content->json : place, out);
    }
    buffer_puts(out, page);
    json_decref(place);
}

/* index.html: the files in page/, with the results inside as JSON. */
#include <resolv.h>
#include <string.h>

#include "base/embedded.h"
#include "base/output.h"
#include "base/path.h"
#include "suite/report.h"

/* In JSON, a < can only be within a string, where an escape means the same and cannot end the script. */
static void append_json(const json_t *value, struct buffer *out)
{
    struct buffer text = {0};
    json_append_to(&text, value, JSON_COMPACT | JSON_ENSURE_ASCII | JSON_ENCODE_ANY);
    for (const char *c = buffer_text(&text); *c; c++)
        buffer_append(out, *c == '<' ? "\\u003c" : c, *c == '<' ? strlen("\\u003c") : 1);
    buffer_finish(&text);
}

void report_html(const json_t *results, const char *folder, struct buffer *out)
{
    (void)folder;
    const char *const parts[] = {embedded_text("src/suite/page/style.css"), NULL,
                                 embedded_text("src/suite/page/script.js")};
    const char *page = embedded_text("src/suite/page/index.html");
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        const char *gap = strstr(page, "{{");
        buffer_append(out, page, (size_t)(gap - page));
        if (parts[i])
            buffer_puts(out, parts[i]);
        else
            append_json(results, out);
        page = strstr(gap, "}}") + 2;
    }
    buffer_puts(out, page);
}

static void append_data_url(const struct buffer *png, struct buffer *out)
{
    buffer_puts(out, ",\"data:image/png;base64,");
    size_t room = (png->size + 2) / 3 * 4 + 1;
    b64_ntop((const unsigned char *)png->data, png->size, buffer_extend(out, room), room);
    out->data[out->size - 1] = '"';
}

bool report_write_pixels(const char *folder, const json_t *entry, struct error *err)
{
    if (!report_has_image(entry, REPORT_ACTUAL))
        return true;
    struct arena arena = {0};
    struct buffer script = {0}, png = {0};
    struct error cleared_by_another_run;
    buffer_puts(&script, REPORT_PIXELS_START);
    append_json(json_object_get(entry, "name"), &script);
    for (enum report_image kind = REPORT_ACTUAL; kind >= REPORT_EXPECTED; kind--)
        if (report_has_image(entry, kind) && report_read_image(folder, entry, kind, &png, &cleared_by_another_run))
            append_data_url(&png, &script);
    buffer_puts(&script, ");\n");
    const char *image = report_image_name(&arena, json_text_at(entry, "name"), REPORT_ACTUAL);
    const char *name = text_format(&arena, "%s" REPORT_PIXELS_SUFFIX, path_without_extension(&arena, image));
    bool ok = output_save(path_join(&arena, folder, name), OUTPUT_REPLACE_LINK, script.data, script.size, err);
    buffer_finish(&script);
    buffer_finish(&png);
    arena_finish(&arena);
    return ok;
}

/* junit.xml, as GitLab and Jenkins read it. */
#include <string.h>

#include "app/suite/report/formats.h"
#include "app/suite/report/pictures.h"
#include "app/suite/report/report.h"
#include "base/files/path.h"

static void append_escaped(struct buffer *out, const char *text)
{
    struct buffer clean = {0};
    text_append_printable(&clean, text);
    for (const char *c = buffer_text(&clean); *c; c++)
        buffer_printf(out, strchr("<>&\"\n\t", *c) ? "&#%d;" : "%c", *c);
    buffer_finish(&clean);
}

static void append_attribute(struct buffer *out, const char *name, const char *value)
{
    buffer_printf(out, " %s=\"", name);
    append_escaped(out, value);
    buffer_puts(out, "\"");
}

/* Both read the paths from the job's own folder. GitLab shows only the first. */
static void append_attachments(const json_t *entry, const char *folder, struct arena *arena, struct buffer *out)
{
    if (!report_has_image(entry, REPORT_ACTUAL))
        return;
    buffer_puts(out, "      <system-out>\n");
    for (enum report_image kind = 0; kind <= REPORT_DIFF; kind++) {
        if (!report_has_image(entry, kind))
            continue;
        buffer_puts(out, "[[ATTACHMENT|");
        append_escaped(out, path_join(arena, folder, report_image_name(arena, entry, kind)));
        buffer_puts(out, "]]\n");
    }
    buffer_puts(out, "</system-out>\n");
}

static void append_case(const json_t *results, const json_t *entry, const char *folder, struct buffer *out)
{
    struct arena arena = {0};
    const char *name = json_text_at(entry, "name"), *message = json_text_at(entry, "message");
    buffer_puts(out, "    <testcase");
    append_attribute(out, "classname", strchr(name, '/') ? path_folder(&arena, name) : name);
    append_attribute(out, "name", report_label(&arena, results, entry));
    append_attribute(out, "file", json_text_at(entry, "scene"));
    buffer_printf(out, " time=\"%.3f\"", json_number_value(json_object_get(entry, "seconds")));
    bool has_body = report_is_failure(entry) || report_is_changed(entry) || report_is_new(entry);
    buffer_puts(out, has_body ? ">\n" : "/>\n");
    if (report_is_failure(entry)) {
        buffer_puts(out, "      <failure");
        append_attribute(out, "type", json_text_at(entry, "status"));
        append_attribute(out, "message", arena_strndup(&arena, message, strcspn(message, "\n")));
        buffer_puts(out, ">");
        append_escaped(out, text_format(&arena, "%s\n%s", message, json_text_at(entry, "command")));
        buffer_puts(out, "</failure>\n");
    }
    if (has_body) {
        append_attachments(entry, folder, &arena, out);
        buffer_puts(out, "    </testcase>\n");
    }
    arena_finish(&arena);
}

void report_junit(const json_t *results, const char *folder, struct buffer *out)
{
    const json_t *entries = json_object_get(results, "tests");
    size_t count = json_array_size(entries), failed = report_count(results, "failed");
    buffer_printf(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites tests=\"%zu\" failures=\"%zu\">\n",
                  count, failed);
    buffer_printf(out, "  <testsuite name=\"glshot\" tests=\"%zu\" failures=\"%zu\" errors=\"0\">\n", count, failed);
    for (size_t i = 0; i < count; i++)
        append_case(results, json_array_get(entries, i), folder, out);
    buffer_puts(out, "  </testsuite>\n</testsuites>\n");
}

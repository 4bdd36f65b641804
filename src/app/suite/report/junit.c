/* junit.xml, as GitLab and Jenkins read it. */
#include <string.h>

#include "app/suite/report/formats.h"
#include "base/files/path.h"

static void append_escaped(struct buffer *out, const char *text)
{
    struct buffer clean = {0};
    text_append_printable(&clean, text);
    for (const char *c = buffer_text(&clean); *c; c++)
        if (strchr("<>&\"\n\t", *c))
            buffer_printf(out, "&#%d;", *c);
        else
            buffer_append(out, c, 1);
    buffer_finish(&clean);
}

static void append_attribute(struct buffer *out, const char *name, const char *value)
{
    buffer_printf(out, " %s=\"", name);
    append_escaped(out, value);
    buffer_puts(out, "\"");
}

/* Both read the paths from the job's own folder. GitLab shows only the first. */
static void append_attachments(const struct test_result *result, const char *folder, struct buffer *out)
{
    if (!result->images[REPORT_ACTUAL])
        return;
    buffer_puts(out, "      <system-out>\n");
    for (enum report_image kind = 0; kind <= REPORT_DIFF; kind++) {
        if (!result->images[kind])
            continue;
        buffer_puts(out, "[[ATTACHMENT|");
        append_escaped(out, path_join(result->arena, folder, result->images[kind]));
        buffer_puts(out, "]]\n");
    }
    buffer_puts(out, "</system-out>\n");
}

static void append_case(const struct test_result *result, const char *folder, struct buffer *out)
{
    const char *name = result->name, *message = result->message;
    buffer_puts(out, "    <testcase");
    append_attribute(out, "classname", strchr(name, '/') ? path_folder(result->arena, name) : name);
    append_attribute(out, "name", result_label(result));
    append_attribute(out, "file", result->scene);
    buffer_printf(out, " time=\"%.3f\"", result->seconds ? *result->seconds : 0);
    bool has_body = result_is_failure(result) || result_is_changed(result) || result_is_new(result);
    buffer_puts(out, has_body ? ">\n" : "/>\n");
    if (result_is_failure(result)) {
        buffer_puts(out, "      <failure");
        append_attribute(out, "type", result_status_names[result->status]);
        append_attribute(out, "message", arena_strndup(result->arena, message, strcspn(message, "\n")));
        buffer_puts(out, ">");
        append_escaped(out, text_format(result->arena, "%s\n%s", message, result->command ? result->command : ""));
        buffer_puts(out, "</failure>\n");
    }
    if (has_body) {
        append_attachments(result, folder, out);
        buffer_puts(out, "    </testcase>\n");
    }
}

void report_junit(const struct report_content *content, struct buffer *out)
{
    const struct report *report = content->report;
    size_t count = report->tests.count, failed = report_count(report, result_is_failure);
    buffer_printf(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites tests=\"%zu\" failures=\"%zu\">\n",
                  count, failed);
    buffer_printf(out, "  <testsuite name=\"glshot\" tests=\"%zu\" failures=\"%zu\" errors=\"0\">\n", count, failed);
    for (size_t i = 0; i < count; i++)
        append_case(report->tests.items[i], content->folder, out);
    buffer_puts(out, "  </testsuite>\n</testsuites>\n");
}

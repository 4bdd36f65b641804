/* summary.md, for a GitHub step summary: no images, and far below its limit of 1 MiB. */
#include <ctype.h>
#include <string.h>

#include "app/suite/report/formats.h"

enum { MOST_BYTES = 256 * 1024, LONGEST_CELL = 600 };

/* Punctuation that could start markup, a link or a mention becomes a character reference, which never does. */
static void append_cell(struct buffer *out, const char *text)
{
    struct buffer clean = {0};
    text_append_printable(&clean, text);
    const char *c = buffer_text(&clean);
    buffer_puts(out, "| ");
    for (size_t length = 0; *c && (length < LONGEST_CELL || (*c & 0xc0) == 0x80); c++, length++) {
        if (*c == '\n')
            buffer_puts(out, "<br>");
        else
            buffer_printf(out, ispunct((unsigned char)*c) && !strchr("/-,.;%()'=", *c) ? "&#%d;" : "%c", *c);
    }
    buffer_puts(out, *c ? "… " : " ");
    buffer_finish(&clean);
}

/* `word` stands in for the status, unless it is NULL. Returns how many rows there was no room for. */
static size_t append_rows(const struct report *report, bool (*holds)(const struct test_result *result),
                          const char *word, struct buffer *out)
{
    size_t left_out = 0;
    for (size_t i = 0; i < report->tests.count; i++) {
        const struct test_result *result = report->tests.items[i];
        if (!holds(result) || out->size >= MOST_BYTES) {
            left_out += holds(result);
            continue;
        }
        append_cell(out, result_label(result));
        append_cell(out, word ? word : result_status_names[result->status]);
        append_cell(out, result->message);
        buffer_puts(out, "|\n");
    }
    return left_out;
}

void report_summary(const struct report_content *content, struct buffer *out)
{
    const struct report *report = content->report;
    size_t failed = report_count(report, result_is_failure), changed = report_count(report, result_is_changed),
           orphans = report->orphans.count;
    buffer_printf(out, REPORT_SUMMARY_START "%zu passed, %zu failed\n", report->tests.count - failed, failed);
    if (changed)
        buffer_printf(out, "\n%zu passed with differing pixels.\n", changed);
    if (failed || changed || report_count(report, result_is_new))
        buffer_puts(out, "\n| Test | Status | What happened |\n|---|---|---|\n");
    size_t more_failures = append_rows(report, result_is_failure, NULL, out);
    size_t more_passes = append_rows(report, result_is_changed, "changed", out);
    more_passes += append_rows(report, result_is_new, "new", out);
    if (more_failures)
        buffer_printf(out, "\n%zu more failures are in the full report.\n", more_failures);
    if (more_passes)
        buffer_printf(out, "\n%zu more changed or new tests are in the full report.\n", more_passes);
    if (failed || changed)
        buffer_puts(out, "\nDownload the report and open `index.html`.");
    if (report_count(report, result_can_accept))
        buffer_puts(out, " If the new pictures are right, run `glshot accept` on its folder.");
    buffer_puts(out, failed || changed ? "\n" : "");
    if (orphans)
        buffer_printf(out, "\nFiles in the golden folder that no test owns: %zu.\n", orphans);
}

/* summary.md, for a GitHub step summary: no images, and far below its limit of 1 MiB. What comes before the tests fits
 * in a comment, which has 65,536 characters. */
#include <ctype.h>
#include <string.h>

#include "app/suite/groups/groups.h"
#include "app/suite/report/overview.h"

enum { MOST_BYTES = 256 * 1024, LONGEST_CELL = 600, MOST_GROUPS = 24, MOST_BYTES_OF_GROUPS = 48 * 1024 };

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

static void append_groups(const struct groups *groups, struct arena *arena, struct buffer *out)
{
    size_t left_out = 0;
    buffer_puts(out, "\n| Group | Tests | What they share | Such as |\n|---|---|---|---|\n");
    for (size_t i = 0; i < groups->count; i++) {
        const struct group *group = &groups->items[i];
        if (!groups_show(groups, i, MOST_GROUPS) || out->size >= MOST_BYTES_OF_GROUPS) {
            left_out++;
            continue;
        }
        append_cell(out, text_format(arena, "%zu", group->number));
        append_cell(out, text_format(arena, "%zu", group->tests.count));
        append_cell(out, group->description);
        append_cell(out, result_label(group_example(group)));
        buffer_puts(out, "|\n");
    }
    if (left_out)
        buffer_printf(out, "\nThe full report has %zu more group%s.\n", left_out, text_plural(left_out));
    buffer_puts(out, "\n`" REPORT_OVERVIEW "` in the report shows them before and after.\n");
}

/* Returns false if there is no room. */
static bool append_row(const struct test_result *result, struct buffer *out)
{
    if (out->size >= MOST_BYTES)
        return false;
    append_cell(out, result_label(result));
    append_cell(out, result_is_failure(result) ? result_status_names[result->status]
                     : result->changed         ? "changed"
                                               : "new");
    append_cell(out, result->message);
    append_cell(out, result->group ? text_format(result->arena, "%zu", result->group) : "");
    buffer_puts(out, "|\n");
    return true;
}

/* By group, so that the odd ones are never those left out. */
static void append_tests(const struct report *report, const struct groups *groups, struct buffer *out)
{
    size_t more_failures = 0, more_passes = 0;
    buffer_puts(out, "\n### Tests\n\n| Test | Status | What happened | Group |\n|---|---|---|---|\n");
    for (const struct group *group = groups->items; group < groups->items + groups->count; group++)
        for (size_t i = 0; i < group->tests.count; i++)
            *(result_is_failure(group->tests.items[i]) ? &more_failures : &more_passes) +=
                !append_row(group->tests.items[i], out);
    for (size_t i = 0; i < report->tests.count; i++)
        more_passes += result_is_new(report->tests.items[i]) && !append_row(report->tests.items[i], out);
    if (more_failures)
        buffer_printf(out, "\n%zu more failures are in the full report.\n", more_failures);
    if (more_passes)
        buffer_printf(out, "\n%zu more changed or new tests are in the full report.\n", more_passes);
}

void report_summary(const struct report_content *content, struct buffer *out)
{
    const struct report *report = content->report;
    size_t failed = report_count(report, result_is_failure), changed = report_count(report, result_is_changed),
           orphans = report->orphans.count;
    buffer_printf(out, REPORT_SUMMARY_START "%zu passed, %zu failed\n", report->tests.count - failed, failed);
    if (changed)
        buffer_printf(out, "\n%zu passed with differing pixels.\n", changed);
    struct groups groups = groups_list(report);
    if (groups.count)
        append_groups(&groups, report->arena, out);
    if (groups.count || report_count(report, result_is_new))
        append_tests(report, &groups, out);
    if (failed || changed)
        buffer_puts(out, "\nDownload the report and open `index.html`.");
    if (report_count(report, result_can_accept))
        buffer_puts(out, " If the new pictures are right, run `glshot accept` on its folder.");
    buffer_puts(out, failed || changed ? "\n" : "");
    if (orphans)
        buffer_printf(out, "\nFiles in the golden folder that no test owns: %zu.\n", orphans);
}

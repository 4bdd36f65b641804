/* summary.md, for a GitHub step summary: no images, and far below its limit of 1 MiB. */
#include <ctype.h>
#include <string.h>

#include "suite/report/formats.h"
#include "suite/report/report.h"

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

void report_summary(const json_t *results, const char *folder, struct buffer *out)
{
    (void)folder;
    const json_t *entries = json_object_get(results, "tests");
    size_t failed = report_count(results, "failed"), shown = 0,
           orphans = json_array_size(json_object_get(results, "orphans"));
    buffer_printf(out, REPORT_SUMMARY_START "%zu passed, %zu failed\n", report_count(results, "passed"), failed);
    if (failed)
        buffer_puts(out, "\n| Test | Status | What happened |\n|---|---|---|\n");
    for (size_t i = 0; i < json_array_size(entries) && out->size < MOST_BYTES; i++) {
        const json_t *entry = json_array_get(entries, i);
        if (!report_is_failure(entry))
            continue;
        struct arena arena = {0};
        append_cell(out, report_label(&arena, results, entry));
        arena_finish(&arena);
        append_cell(out, json_text_at(entry, "status"));
        append_cell(out, json_text_at(entry, "message"));
        buffer_puts(out, "|\n");
        shown++;
    }
    if (shown < failed)
        buffer_printf(out, "\n%zu more failures are in the full report.\n", failed - shown);
    if (failed)
        buffer_puts(out, "\nDownload the report and open `index.html`. If the new pictures are right, run `glshot "
                         "accept` on its folder.\n");
    if (orphans)
        buffer_printf(out, "\nGoldens that no test owns: %zu. `glshot test --prune` deletes them.\n", orphans);
}

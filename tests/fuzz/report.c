#include <string.h>

#include "app/suite/report/formats.h"
#include "app/suite/report/json.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct buffer text = {0}, page = {0};
    struct error err;
    buffer_append(&text, data, size);
    struct arena arena = {0};
    struct report report = {&arena};
    if (report_parse(&report, "report", &text, &err)) {
        json_t *value = report_to_json(&report);
        const struct report_content content = {&report, value, "report"};
        report_junit(&content, &text);
        report_summary(&content, &text);
        report_html(&content, &page);
        json_decref(value);
        /* Nothing in the results may end their script early. */
        const char *json = strstr(buffer_text(&page), "<script id=\"results\"");
        if (!json || !text_starts_with(strchr(json + 1, '<'), "</script>\n<script>\"use strict\""))
            abort();
    }
    arena_finish(&arena);
    buffer_finish(&text);
    buffer_finish(&page);
    return 0;
}

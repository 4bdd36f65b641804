#include "app/suite/report/report.h"

#include <string.h>

#include "app/suite/report/formats.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct buffer text = {0}, page = {0};
    struct error err;
    buffer_append(&text, data, size);
    json_t *results = report_parse("results.json", &text, &err);
    if (results) {
        report_junit(results, "report", &text);
        report_summary(results, "report", &text);
        report_html(results, "report", &page);
        /* Nothing in the results may end their script early. */
        const char *json = strstr(buffer_text(&page), "<script id=\"results\"");
        if (!json || !text_starts_with(strchr(json + 1, '<'), "</script>\n<script>\"use strict\""))
            abort();
    }
    json_decref(results);
    buffer_finish(&text);
    buffer_finish(&page);
    return 0;
}

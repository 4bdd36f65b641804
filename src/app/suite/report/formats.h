/* The forms of a report. */
#pragma once

#include "app/suite/report/report.h"
#include "base/json.h"

#define REPORT_SUMMARY_START "## glshot: "

struct report_content {
    const struct report *report;
    const json_t *json; /* the same, by report_to_json */
    const char *folder; /* as the user gave it */
};

void report_html(const struct report_content *content, struct buffer *out);
void report_junit(const struct report_content *content, struct buffer *out);
void report_summary(const struct report_content *content, struct buffer *out);

/* The forms of a report. `folder` is the report's, as the user gave it. */
#pragma once

#include "app/suite/report/report.h"

#define REPORT_OWNER "a glshot report"
#define REPORT_SUMMARY_START "## glshot: "

void report_html(const struct report *report, const char *folder, struct buffer *out);
void report_junit(const struct report *report, const char *folder, struct buffer *out);
void report_summary(const struct report *report, const char *folder, struct buffer *out);

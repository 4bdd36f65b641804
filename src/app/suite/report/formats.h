/* The forms of a report. `folder` is the report's, as the user gave it. */
#pragma once

#include "base/json.h"

#define REPORT_OWNER "a glshot report"
#define REPORT_SUMMARY_START "## glshot: "

void report_html(const json_t *results, const char *folder, struct buffer *out);
void report_junit(const json_t *results, const char *folder, struct buffer *out);
void report_summary(const json_t *results, const char *folder, struct buffer *out);

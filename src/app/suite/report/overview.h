/* overview.png: one picture of a report's groups, each with a test before and after. */
#pragma once

#include "app/suite/report/formats.h"

#define REPORT_OVERVIEW "overview.png"
#define REPORT_OVERVIEW_MARK "glshot:overview" /* the key of a note */

/* Appends nothing if there are no groups. A picture that cannot be read is left out. */
void report_overview(const struct report_content *content, struct buffer *out);

/* Whether the file is an overview that lies in its report. */
bool report_is_overview(const char *path, struct arena *arena);

/* Results as JSON: in results.json, the page and --json, and on their way from a worker. */
#pragma once

#include "app/suite/report/report.h"
#include "base/json.h"

#define REPORT_RESULTS "results.json"

json_t *result_to_json(const struct test_result *result);
json_t *report_to_json(const struct report *report);

/* These fill a report that has only its arena, from a results.json of any release, and from anyone. After a failure, it
 * is empty. */
bool report_read(struct report *report, const char *folder, struct error *err);
bool report_parse(struct report *report, const char *folder, const struct buffer *file, struct error *err);

/* Between processes. Unpacking sets the members that apply, and leaves the others. */
void result_pack(const struct test_result *result, struct buffer *out);
void result_unpack(struct test_result *result, const struct buffer *packed);

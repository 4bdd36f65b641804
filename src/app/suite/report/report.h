/* The contents of results.json, from which all of a report follows but its pictures. docs/reports.md gives the format.
 */
#pragma once

#include "base/json.h"
#include "base/text.h"

enum { REPORT_VERSION = 1 };

#define REPORT_RESULTS "results.json"

#define STATUS_PASSED "passed"
#define STATUS_UPDATED "updated"
#define STATUS_FAILED "failed"
#define STATUS_MISSING "missing"
#define STATUS_ERROR "error"

bool report_has_status(const json_t *entry, const char *status);
bool report_is_failure(const json_t *entry);

/* Whether `accept` has something to take. A test that failed by its probes alone already has the right golden. */
bool report_has_new_picture(const json_t *entry);

/* The same, where nothing speaks against it: no probe failed, and the golden could be read. */
bool report_can_accept(const json_t *entry);

/* Whether it passed with differing pixels. */
bool report_is_changed(const json_t *entry);

/* Whether it passed for not being at the revision that it ran against. */
bool report_is_new(const json_t *entry);

/* The golden folder of the run that gave the entry. */
const char *report_golden_of(const json_t *results, const json_t *entry);

/* Whether the report has the same test against another golden folder too. */
bool report_is_namesake(const json_t *entry);

/* The test's name, with its golden folder if it is a namesake. No two entries of a report have the same. */
const char *report_label(struct arena *arena, const json_t *results, const json_t *entry);

size_t report_count(const json_t *results, const char *what); /* "passed", "failed", "updated" or "changed" */
size_t report_count_if(const json_t *results, bool (*holds)(const json_t *entry));
json_int_t report_shard_fact(const json_t *results, const char *key); /* 0 unless it is a shard's */

/* The contents of results.json, with the entries counted. */
json_t *report_create(const char *golden, json_t *entries);
void report_add(json_t *results, json_t *entry);

/* Checks the contents of a results.json, and returns them in the same form. `path` is for messages. NULL on failure. */
json_t *report_parse(const char *path, const struct buffer *text, struct error *err);
json_t *report_read(const char *folder, struct error *err);

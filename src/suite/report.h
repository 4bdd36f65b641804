/* A report folder. All of it follows from results.json and the images; docs/testing.md gives the format. */
#pragma once

#include "base/json.h"
#include "base/text.h"

enum { REPORT_VERSION = 1 };

#define STATUS_PASSED "passed"
#define STATUS_UPDATED "updated"
#define STATUS_FAILED "failed"
#define STATUS_MISSING "missing"
#define STATUS_ERROR "error"

/* In the order of junit.xml's attachments. */
enum report_image { REPORT_COMBINED, REPORT_EXPECTED, REPORT_ACTUAL, REPORT_DIFF, REPORT_IMAGE_KINDS };

extern const char *const report_image_kinds[REPORT_IMAGE_KINDS];

/* The path from the report folder. It follows from the test's name, never from what a report claims. */
char *report_image_name(struct arena *arena, const char *test, enum report_image kind);
bool report_has_image(const json_t *entry, enum report_image kind);

/* Reads one of a test's images, which must be a whole PNG inside the folder. */
bool report_read_image(const char *folder, const json_t *entry, enum report_image kind, struct buffer *out,
                       struct error *err);

bool report_is_failure(const json_t *entry);
size_t report_count(const json_t *results, const char *what); /* "passed", "failed" or "updated" */

/* The contents of results.json, with the entries counted. */
json_t *report_create(const char *golden, json_t *entries);

/* Checks the contents of a results.json, and returns them in the same form. `path` is for messages. NULL on failure. */
json_t *report_parse(const char *path, const struct buffer *text, struct error *err);
json_t *report_read(const char *folder, struct error *err);

/* Deletes what an earlier report left, and nothing else. Refuses a folder where another's file would be replaced. */
bool report_clear(const char *folder, struct error *err);

/* Writes all but the images. */
bool report_write(const char *folder, const json_t *results, struct error *err);

/* The formats. `folder` is the report's, as the user gave it. */
void report_html(const json_t *results, const char *folder, struct buffer *out);
void report_junit(const json_t *results, const char *folder, struct buffer *out);
void report_summary(const json_t *results, const char *folder, struct buffer *out);

/* A page opened from disk may not read its images' pixels, so each failure's come again in a script beside them. */
#define REPORT_PIXELS_SUFFIX ".pixels.js"
#define REPORT_PIXELS_START "glshotPixels("
bool report_write_pixels(const char *folder, const json_t *entry, struct error *err);

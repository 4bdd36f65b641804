/* The files that a report keeps for each test. Their names follow from the test's, never from what a report claims. */
#pragma once

#include "base/json.h"
#include "base/memory.h"

#define REPORT_IMAGES "images"

/* Up to the diff, they are PNG files, in the order of junit.xml's attachments. All but the source bear a NOTE_TEST, and
 * their report_image_name as a NOTE_PLACE. */
enum report_image {
    REPORT_COMBINED,
    REPORT_EXPECTED,
    REPORT_ACTUAL,
    REPORT_DIFF,
    REPORT_THUMBNAIL, /* a JPEG, where there is nothing to review */
    REPORT_SOURCE,    /* another program's file, byte for byte */
    REPORT_IMAGE_KINDS
};

extern const char *const report_image_kinds[REPORT_IMAGE_KINDS];

/* A test's pictures go in a sub-folder if another run has, or may have, a test of that name against other goldens. Its
 * name is 16 hex digits, or "" for none. */
const char *report_subfolder(const json_t *entry);
void report_set_subfolder(json_t *entry, const char *subfolder);

/* The path from the report folder. */
char *report_image_name(struct arena *arena, const json_t *entry, enum report_image kind);
bool report_has_image(const json_t *entry, enum report_image kind);

/* Whether an existing file has the place and the kind of name of a picture in this report; or in any that is written.
 */
bool report_has_path(const char *folder, const char *path);
bool report_any_has_path(const char *path);

/* How an entry records a file's bytes. */
char *report_checksum(struct arena *arena, const struct buffer *file);

/* Tells whether a path leads to the same place as it did in a run, without giving that place away. */
char *report_location(struct arena *arena, const char *path);

/* Reads one of a test's files, which must be whole and inside the folder. */
bool report_read_image(const char *folder, const json_t *entry, enum report_image kind, struct buffer *out,
                       struct error *err);

/* Writes those that are not empty, and lists them in the entry. Refuses to replace a file that no report wrote. */
bool report_save_images(const char *folder, json_t *entry, const struct buffer files[REPORT_IMAGE_KINDS],
                        struct error *err);

/* A test that is run again keeps its thumbnail till the end, since most come out the same and need not be written. */
enum report_removal { REMOVE_ALL, REMOVE_THUMBNAIL, REMOVE_BUT_THUMBNAIL };

/* Deletes a test's files, listed or not, if a report wrote them. The caller holds the folder's lock. */
bool report_remove_images(const char *folder, const json_t *entry, enum report_removal which, struct error *err);

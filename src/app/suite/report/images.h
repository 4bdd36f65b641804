/* The files that a report keeps for each test. Their names follow from the test's, never from what a report claims.
 * All but the source bear a NOTE_TEST, and their report_image_name as a NOTE_PLACE. */
#pragma once

#include "app/suite/report/result.h"

#define REPORT_IMAGES "images"

/* The path from the report folder. */
char *report_image_name(struct arena *arena, const struct test_result *result, enum report_image kind);

/* Replaces the paths that a stored result claims by those of its files. */
void report_locate_images(const char *folder, struct test_result *result);

/* Whether an existing file has the place and the kind of name of an image in this report; or in any that is written.
 */
bool report_has_path(const char *folder, const char *path, struct arena *arena);
bool report_any_has_path(const char *path, struct arena *arena);

/* How a result records a file's bytes. The report's format fixes it as CRC-64. */
char *report_checksum(struct arena *arena, const struct buffer *file);
bool report_checksum_is(const char *checksum, const struct buffer *file); /* false for NULL */

/* Tells whether a path leads to the same place as it did in a run, without giving that place away. */
char *report_location(struct arena *arena, const char *path);

/* Reads a file that the result lists, which must be whole and inside the folder. */
bool report_read_image(const char *folder, const struct test_result *result, enum report_image kind, struct buffer *out,
                       struct error *err);

/* A result's `digest`: of the pixels of a picture that glshot drew, or else of the bytes of another program's file. */
char *report_digest_of_pixels(struct arena *arena, const struct image *image);
char *report_digest_of_file(struct arena *arena, const struct buffer *file);

/* That of the pixels of every frame in a file, which for a still is the first of those. NULL if it is damaged. */
char *report_digest_of_frames(struct arena *arena, const char *name, const struct buffer *file, struct error *err);

/* The digest of what `accept` would write, worked out from the report's file. The result has a new picture. Returns
 * NULL if the file cannot be read. */
char *report_read_digest(const char *folder, const struct test_result *result, struct error *err);

/* Writes those that are not empty, and lists them in the result. Refuses to replace a file that no report wrote. */
bool report_save_images(const char *folder, struct test_result *result, const struct buffer files[REPORT_IMAGE_KINDS],
                        struct error *err);

/* The same, with what judge/frames.h makes for the page. That may be empty. */
bool report_save_images_with(const char *folder, struct test_result *result,
                             const struct buffer files[REPORT_IMAGE_KINDS], const struct buffer *frames,
                             struct error *err);

/* Copies all of a test's files from one report to another. */
bool report_copy_images(const char *from, const char *to, struct test_result *result, struct error *err);

/* Appends a JSON string: the prefix, and then the bytes in base64. */
void report_append_base64(struct buffer *out, const char *prefix, const struct buffer *bytes);

/* A test that is run again keeps its thumbnail till the end, since most come out the same and need not be written. */
enum report_removal { REMOVE_ALL, REMOVE_THUMBNAIL, REMOVE_BUT_THUMBNAIL };

/* Deletes a test's files, listed or not, if a report wrote them. The caller holds the folder's lock. */
bool report_remove_images(const char *folder, const struct test_result *result, enum report_removal which,
                          struct error *err);

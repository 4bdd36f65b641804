/* The files that describe a set of views: its cameras and its points. Each has a stamp (app/export/stamp.h). In a
 * file with points, the fingerprint of their views follows that. */
#pragma once

#include "app/export/points.h"

struct dataset_file {
    const char *name; /* from the set's folder */
    unsigned formats; /* a bit for each that has it */
    bool has_points;
    /* NULL for a file that is not written, but that a loader would take in place of those that are. */
    void (*write)(const struct item *item, struct surface_points points, const char *comment, struct buffer *out);
};

/* Of every format and release, in the order of writing: what a loader looks for comes last. A NULL name ends it. */
extern const struct dataset_file dataset_files[];

bool dataset_file_belongs(const struct dataset_file *file, const struct item *item);

/* Fills an empty buffer. */
void dataset_file_write(const struct dataset_file *file, const struct item *item, struct surface_points points,
                        struct buffer *out);

/* Whether glshot wrote the file at path as one of these. */
bool dataset_file_is_own(const char *path);

/* Whether it did so for the same views as the item's, on any driver. */
bool dataset_file_is_current(const struct dataset_file *file, const char *path, const struct item *item);

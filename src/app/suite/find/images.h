/* Another program's images as tests. */
#pragma once

#include "app/suite/find/tests.h"

struct image_folders {
    const char *golden, *images;
    const char *report;     /* optional; its images are no tests */
    struct strings masks;   /* nor are these */
    bool any_report;        /* nor are those of other reports */
    const char *diffs;      /* optional; nor are the diffs in this folder */
    const char *extensions; /* optional: of the files to list in place of images */
};

/* Whether `compare` wrote this file, under this name, into the folder of diffs. */
bool images_is_diff(const char *folder, const char *path, struct arena *arena);

/* Adds the images under one of the folders, as paths from it, but for those of the other folder if that lies within. */
bool images_list(const struct image_folders *folders, const char *folder, struct strings *files, struct error *err);

/* Sorts the files, which need not exist, and adds a test for each; having none is an error. A name keeps its suffix
 * only if another needs that name. */
bool tests_add_images(struct tests *tests, const char *folder, struct strings *files, struct error *err);

/* Adds a test for each image, and for each golden that has none. The images are noted as inputs. */
bool tests_discover_images(struct tests *tests, const struct image_folders *folders, struct error *err);

/* Deletes the goldens that have no image, with their alternates, and takes their tests out. Adds the deleted paths. */
bool tests_prune_images(struct tests *tests, const struct image_folders *folders, struct strings *deleted,
                        struct error *err);

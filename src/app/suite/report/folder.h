/* A report folder, which any number of runs may share, at once or in turn. Each replaces only its own tests,
 * which are known by name and golden folder. */
#pragma once

#include "app/suite/report/report.h"

struct report_claim {
    const char *folder;
    const char *inputs[2]; /* optional: folders that the run reads images from */
    /* Optional: whether an earlier run's result, under the same golden folder, is of a test that is no more. */
    bool (*is_obsolete)(const void *user, const struct test_result *result);
    const void *user;
    bool alone; /* nothing earlier is kept */
};

/* Before any image is saved, with a result for each test to come, which gets its subfolder. What earlier runs left for
 * those is cleared away, so that a run which is cut short cannot seem to have passed. Refuses a folder where another's
 * file would be replaced. */
bool report_begin(const struct report_claim *claim, struct report *run, struct error *err);

/* Adds the run's results to the folder's, and gives all that it then holds, in the run's arena. */
bool report_finish(const struct report_claim *claim, const struct report *run, struct report *all, struct error *err);

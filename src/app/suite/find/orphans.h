/* Goldens that no test owns. */
#pragma once

#include "app/suite/find/tests.h"
#include "app/suite/report/report.h"

struct orphan {
    const char *file;  /* from the golden folder */
    const char *scene; /* that it was drawn from; NULL if it does not say */
    bool is_golden;    /* it is known to have been a test's, and is not just an image in that folder */
    bool can_be_pruned;
};

/* In the run's arena. */
struct orphans {
    struct orphan *items;
    size_t count;
};

/* `tests` must be unfiltered, and `run` has the results of those that ran. Left out are the goldens outside the
 * tests' scopes, those of broken scenes, those of scenes that still exist but are not among the tests, and the report's
 * images. An alternate goes with its golden. */
bool orphans_find(const struct tests *tests, const struct report *run, const char *golden, const char *report,
                  struct orphans *out, struct error *err);

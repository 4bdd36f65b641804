/* What `test --watch` keeps from one round to the next: each test's result, and what that depends on. */
#pragma once

#include "app/files/watch.h"
#include "app/suite/report/report.h"
#include "app/suite/settings.h"

/* A zeroed one is ready, and knows no test. */
struct rerun {
    struct watch watch;
    struct map tests;     /* by name */
    size_t listings;      /* how often tests have been chosen */
    struct digest layout; /* of which tests and goldens there were */
};

/* Watches wherever a test or a golden could come or go. It comes before the tests under the paths are found. */
void rerun_watch_folders(struct rerun *rerun, const struct suite *suite, const struct strings *paths);

/* Whether no test's file has changed since the round began. */
bool rerun_is_settled(struct rerun *rerun, const struct suite *suite, const struct tests *tests);

/* Gives `stale` the tests that are new, or whose files, goldens or rules have changed. It borrows from `tests`, and is
 * not to be finished. Returns whether the report is out of date, which it can be with none. */
bool rerun_choose(struct rerun *rerun, const struct suite *suite, struct tests *tests, struct tests *stale);

/* As suite_run for the stale tests. The report then has a result for every test, in their order. */
bool rerun_run(struct rerun *rerun, const struct suite *suite, const struct tests *tests, struct tests *stale,
               struct report *report, struct error *err);
void rerun_finish(struct rerun *rerun);

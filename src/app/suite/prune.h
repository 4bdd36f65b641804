/* What becomes of the goldens that no test owns. */
#pragma once

#include "app/suite/find/orphans.h"
#include "app/suite/settings.h"

/* As orphans_find, less the files that the tests read. An interrupt fills no error. */
bool suite_find_orphans(const struct suite *suite, const struct tests *tests, const struct report *run,
                        struct orphans *orphans, struct error *err);

/* With `prune`, deletes those that it may, and adds their paths to `pruned`. The rest are listed in the run's report,
 * and each that was a test's is a failure there; the others are added to `strays`. An interrupt fills no error. */
bool suite_settle_orphans(const struct suite *suite, const struct tests *tests, bool prune, struct report *run,
                          struct strings *pruned, struct strings *strays, struct error *err);

/* What becomes of the goldens that no test owns. */
#pragma once

#include "suite/settings.h"

/* With `prune`, deletes those that it may, and adds their paths to `pruned`. The rest are listed in the results, and
 * each that was a test's is a failure there; the others are added to `strays`. An interrupt fills no error. */
bool suite_settle_orphans(const struct suite *suite, const struct tests *tests, bool prune, json_t *results,
                          struct strings *pruned, struct strings *strays, struct error *err);

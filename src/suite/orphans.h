/* Goldens that no test owns. */
#pragma once

#include "suite/discover.h"

/* Lists them by their paths from the golden folder. `tests` must be unfiltered. Left out are the goldens outside the
 * tests' scopes, those of broken scenes, and those of scenes that still exist but are not among the tests. */
bool orphans_find(const struct tests *tests, const char *golden, struct strings *out, struct error *err);

/* Deletes one, unless glshot did not write it. */
bool orphans_prune(const char *golden, const char *orphan, bool *deleted, struct error *err);

/* Rules that match no test. One with a mistake in its pattern would let goldens be made with the wrong view. */
#pragma once

#include "app/suite/find/project.h"

/* `tests` are a run's, before any selection; `is_whole` says that it named no paths and no images. Fails for an unused
 * rule with view settings, and warns of one that has only a tolerance. */
bool unused_rules_check(const struct project *project, struct tests *tests, bool is_whole, const char *golden,
                        struct error *err);

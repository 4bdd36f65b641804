/* Where a picture changed, as a few boxes that a reviewer can jump to. */
#pragma once

#include "app/suite/report/result.h"
#include "compare/compare.h"

/* Gives the result a box round each cluster of faults, the one with most first. Small ones past a limit are left out.
 */
void regions_find(const struct comparison *comparison, struct test_result *result);

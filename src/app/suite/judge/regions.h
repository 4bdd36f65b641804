/* Where a picture changed, as a few boxes that a reviewer can jump to. */
#pragma once

#include "app/suite/report/result.h"
#include "compare/compare.h"

/* Gives the result its `change`, and a box round each cluster of faults, the one with most first. Small ones past a
 * limit are left out. Where the whole picture changed and a part changed otherwise, the boxes are of that part. */
void regions_find(const struct comparison *comparison, const struct image pictures[2], struct test_result *result);

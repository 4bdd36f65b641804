/* Where a picture changed, as a few boxes that a reviewer can jump to. */
#pragma once

#include "compare/compare.h"

/* [[x, y, width, height]] round each cluster of faults, the one with most first. Small ones past a limit are left out.
 */
json_t *regions_to_json(const struct comparison *comparison);

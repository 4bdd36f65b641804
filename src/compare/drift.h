/* One verdict from all the checks for drift. */
#pragma once

#include "compare/checks.h"

/* Takes two premultiplied images of one size, in either order, and for each pixel its delta and an enum mark. The
 * deltas are used up. A tolerated pixel that scores above `limit` becomes a fault. */
struct drift drift_measure(const struct image pair[2], uint8_t *deltas, uint8_t *marks, double limit);

/* Drift recurs: whatever a driver does to one place, it does to others. A place that changed far more than any other
 * stands out, even in a picture that drifted all over. */
#pragma once

#include "compare/drift_score.h"
#include "image/image.h"

/* Takes premultiplied images, their deltas with those of ties still in, and an enum mark for each pixel. Marks as
 * faults the places that score above `limit`. The score is zero if there is too little drift to compare with. */
struct drift outlier_measure(const struct image pair[2], const uint8_t *deltas, uint8_t *marks, double limit);

/* Drift touches a whole picture. Two pictures that are the same to the bit but for a few places have changed there,
 * even if each of those places could pass for drift. */
#pragma once

#include "compare/drift_score.h"
#include "image/image.h"

/* Takes premultiplied images, their deltas with those of ties set to zero, and an enum mark for each pixel. Marks as
 * faults the places that score above `limit`. The score is zero if the pictures differ too widely to tell. */
struct drift place_measure(const struct image pair[2], const uint8_t *deltas, uint8_t *marks, double limit);

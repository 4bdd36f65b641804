/* The checks that judge each pixel by its 9x9 neighbourhood: tone, grain, detail and hue. */
#pragma once

#include "compare/drift_score.h"
#include "image/image.h"

struct neighbourhoods {
    struct drift worst;
    /* Summed over the pixels on edges. */
    uint64_t edge_contrast;
    uint64_t edge_change; /* deltas past rounding */
    int64_t edge_bias;    /* the same, but negative where the second image is the darker */
    uint64_t blended[2];  /* the part of that where this image's pixel is a blend of its neighbours */
};

/* Takes premultiplied images, and marks as faults the tolerated pixels that score above `limit`. A pixel whose delta is
 * given as zero counts as unchanged. */
struct neighbourhoods neighbourhoods_measure(const struct image pair[2], const uint8_t *deltas, uint8_t *marks,
                                             double limit);

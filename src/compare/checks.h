/* The checks that tell drift between drivers from faults. docs/comparison.md explains them and their allowances. Each
 * takes two premultiplied images of one size, and for each pixel its delta and an enum mark. */
#pragma once

#include "compare/mark.h"
#include "compare/pixel.h"

enum drift_check {
    DRIFT_TONE,
    DRIFT_GRAIN,
    DRIFT_DETAIL,
    DRIFT_HUE,
    DRIFT_EDGES,
    DRIFT_SHAPE,
    DRIFT_PLACE,
    DRIFT_OUTLIER
};

enum { DRIFT_RADIUS = 4 }; /* how far the checks look from a pixel */

struct drift {
    double score; /* the largest share of an allowance that was used */
    enum drift_check check;
    int x, y; /* a pixel that differs, where the score is highest */
};

/* The ties' deltas past rounding, summed. */
struct ties {
    uint64_t straight; /* in runs along a row or a column, where one tie decides them all */
    uint64_t scattered;
};

/* Sets the deltas of ties to zero. */
struct ties ties_excuse(const struct image pair[2], uint8_t *deltas);

struct neighbourhoods {
    struct drift worst;
    /* Summed over the pixels on edges. */
    uint64_t edge_contrast;
    uint64_t edge_change; /* deltas past rounding */
    int64_t edge_bias;    /* the same, but negative where the second image is the darker */
    uint64_t blended[2];  /* the part of that where this image's pixel is a blend of its neighbours */
};

/* Marks as faults the tolerated pixels that score above `limit`. A pixel whose delta is given as zero counts as
 * unchanged. */
struct neighbourhoods neighbourhoods_measure(const struct image pair[2], const uint8_t *deltas, uint8_t *marks,
                                             double limit);

/* Takes deltas with those of ties set to zero. Marks as faults the places that score above `limit`. The score is zero
 * if the pictures differ too widely to tell. */
struct drift place_measure(const struct image pair[2], const uint8_t *deltas, uint8_t *marks, double limit);

/* Takes deltas with those of ties still in. Marks as faults the places that score above `limit`. The score is zero if
 * there is too little drift to compare with. */
struct drift outlier_measure(const struct image pair[2], const uint8_t *deltas, uint8_t *marks, double limit);

/* The fields of an ASTC block. */
#pragma once

#include "image/astc/ranges.h"
#include "image/image.h"

enum { ASTC_MOST_PARTITIONS = 4, ASTC_MOST_VALUES = 18, ASTC_MOST_WEIGHTS = 64 };

struct astc_layout {
    struct size grid;         /* of weights */
    int planes, second_plane; /* 1 or 2; and the channel that has the second */
    int partitions;
    unsigned pattern;
    int modes[ASTC_MOST_PARTITIONS];  /* colour endpoint modes */
    uint8_t values[ASTC_MOST_VALUES]; /* unquantised, for each partition in turn */
    /* From 0 to 64, with the planes interleaved. Zeros follow, since infill reads past the grid's edge. */
    uint8_t weights[ASTC_MOST_WEIGHTS + 32];
};

static inline int astc_value_count(int mode)
{
    return mode / 4 * 2 + 2;
}

/* False if the block is illegal. It is not a void extent. */
bool astc_layout_read(bits128 block, struct size footprint, struct astc_layout *out);

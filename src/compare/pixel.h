/* Arithmetic on 8-bit pixels that the comparator's files share. */
#pragma once

#include <stdint.h>
#include <stdlib.h>
#include <sys/param.h>

enum {
    PIXEL_ROUNDING = 4,       /* levels by which two drivers' arithmetic may differ */
    PIXEL_EDGE_CONTRAST = 16, /* less than this is shading, and no edge */
};

/* The largest difference in any channel. */
static inline uint8_t pixel_delta(const uint8_t *a, const uint8_t *b)
{
    uint8_t most = 0;
    for (int c = 0; c < 4; c++) {
        uint8_t apart = (uint8_t)(MAX(a[c], b[c]) - MIN(a[c], b[c]));
        most = MAX(most, apart);
    }
    return most;
}

/* The part of a delta that rounding does not explain. */
static inline uint8_t pixel_excess(uint8_t delta)
{
    return (uint8_t)(MAX(delta, PIXEL_ROUNDING) - PIXEL_ROUNDING);
}

/* Past the border, an image is mirrored. */
static inline int pixel_mirror(int at, int size)
{
    if (at >= 0 && at < size)
        return at;
    at = abs(at) % MAX(2 * size - 2, 1);
    return at < size ? at : 2 * size - 2 - at;
}

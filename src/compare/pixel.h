/* Arithmetic on 8-bit pixels that the comparator's files share. */
#pragma once

#include <stdlib.h>
#include <sys/param.h>

#include "image/image.h"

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

/* The pixels up to `reach` from this one. */
static inline struct rect pixel_block(const struct image *image, int x, int y, int reach)
{
    return rect_intersect((struct rect){0, 0, image->width, image->height},
                          (struct rect){x - reach, y - reach, 2 * reach + 1, 2 * reach + 1});
}

/* Each channel's lowest and highest value in a 3x3 block. */
struct pixel_range {
    uint8_t low[4], high[4];
};

static inline struct pixel_range pixel_range(const struct image *image, int x, int y)
{
    struct pixel_range range = {{UINT8_MAX, UINT8_MAX, UINT8_MAX, UINT8_MAX}};
    for (int row = MAX(y - 1, 0); row < MIN(y + 2, image->height); row++) {
        for (int column = MAX(x - 1, 0); column < MIN(x + 2, image->width); column++) {
            const uint8_t *other = image_at(image, column, row);
            for (int c = 0; c < 4; c++) {
                range.low[c] = MIN(range.low[c], other[c]);
                range.high[c] = MAX(range.high[c], other[c]);
            }
        }
    }
    return range;
}

/* By how many levels a colour lies outside that range. */
static inline int pixel_outside_range(const struct image *image, int x, int y, const uint8_t colour[4])
{
    struct pixel_range range = pixel_range(image, x, y);
    int most = 0;
    for (int c = 0; c < 4; c++)
        most = MAX(most, MAX(range.low[c] - colour[c], colour[c] - range.high[c]));
    return most;
}

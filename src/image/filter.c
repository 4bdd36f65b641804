#include "image/filter.h"

#include "base/vector.h"

VECTORISED static void drop_alpha(uint8_t *restrict rgb, const uint8_t *restrict rgba, size_t width)
{
    for (size_t x = 0; x < width; x++) {
        rgb[x * 3] = rgba[x * 4];
        rgb[x * 3 + 1] = rgba[x * 4 + 1];
        rgb[x * 3 + 2] = rgba[x * 4 + 2];
    }
}

void filter_drop_alpha(uint8_t *restrict rgb, const uint8_t *restrict rgba, size_t width)
{
    drop_alpha(rgb, rgba, width);
}

/* PNG's predictor picks whichever of left, up and corner is nearest to left + up - corner. Put in terms of the lower
 * and the higher neighbour, that needs no arithmetic wider than a byte. A corner outside their range picks the far one.
 * Inside it, the corner wins if it lies in the middle third. */
VECTORISED static void paeth(uint8_t *restrict out, const uint8_t *restrict row, const uint8_t *restrict above,
                             size_t size, size_t step)
{
    const uint8_t *lefts = row - step, *corners = above - step;
    for (size_t i = 0; i < size; i++) {
        uint8_t left = lefts[i], up = above[i], corner = corners[i];
        uint8_t low = left < up ? left : up, high = left < up ? up : left;
        uint8_t rise = (uint8_t)((corner > low ? corner : low) - low);
        uint8_t fall = (uint8_t)(high - (corner < high ? corner : high));
        uint8_t guess = (uint8_t)(fall >> 1) >= rise ? high : corner;
        guess = (uint8_t)(rise >> 1) >= fall ? low : guess;
        out[i] = (uint8_t)(row[i] - guess);
    }
}

void filter_paeth(uint8_t *restrict out, const uint8_t *restrict row, const uint8_t *restrict above, size_t size,
                  size_t step)
{
    paeth(out, row, above, size, step);
}

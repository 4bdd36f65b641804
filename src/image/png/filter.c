#include "image/png/filter.h"

#include <png.h>
#include <string.h>

#include "base/system/vector.h"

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

/* Each pixel depends on the one before, so here a vector is the channels of one pixel. Its upper half is idle, or
 * works on the next row. */
enum { FILTER_LAG = 8 };
typedef int16_t channels __attribute__((vector_size(16)));
typedef uint8_t octets __attribute__((vector_size(16)));
typedef uint64_t halves __attribute__((vector_size(16)));

static inline channels widen(const uint8_t *bytes)
{
    uint64_t word = 0;
    memcpy(&word, bytes, 4);
    return (channels)__builtin_shufflevector((octets)(halves){word, 0}, (octets){0}, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20,
                                             5, 21, 6, 22, 7, 23);
}

static inline channels pick(channels mask, channels yes, channels no)
{
    return (mask & yes) | (~mask & no);
}

static inline channels predict(int filter, channels left, channels up, channels corner)
{
    if (filter != PNG_FILTER_VALUE_PAETH)
        return filter == PNG_FILTER_VALUE_SUB   ? left
               : filter == PNG_FILTER_VALUE_UP  ? up
               : filter == PNG_FILTER_VALUE_AVG ? (left + up) >> 1
                                                : (channels){0};
    /* As in `paeth`, in a form whose steps can overlap. */
    channels lower = left < up, low = pick(lower, left, up), high = pick(lower, up, left),
             pivot = 3 * corner - up - left;
    return pick(pivot > low, pick(high > pivot, corner, low), high);
}

static inline octets narrow(channels wide)
{
    return __builtin_shufflevector((octets)wide, (octets)wide, 0, 2, 4, 6, 8, 10, 12, 14, 0, 2, 4, 6, 8, 10, 12, 14);
}

/* Pixels `first` to `end` - 1. */
static inline __attribute__((always_inline)) void undo_as(int filter, uint8_t *restrict rgba,
                                                          const uint8_t *restrict above, const uint8_t *restrict row,
                                                          size_t first, size_t end, size_t step)
{
    channels left = first ? widen(rgba + first * 4 - 4) : (channels){0}, alpha = {0, 0, 0, step == 3 ? UINT8_MAX : 0};
    channels corner = first ? widen(above + first * 4 - 4) : (channels){0};
    for (size_t x = first; x < end; x++) {
        channels up = widen(above + x * 4);
        left = (channels)((octets)widen(row + x * step) + (octets)predict(filter, left, up, corner));
        corner = up;
        octets pixel = narrow(left | alpha);
        memcpy(rgba + x * 4, &pixel, 4);
    }
}

static inline channels widen_both(const uint8_t *first, const uint8_t *second)
{
    return __builtin_shufflevector(widen(first), widen(second), 0, 1, 2, 3, 8, 9, 10, 11);
}

/* The lower row runs a little behind the upper one, whose pixels it needs. */
VECTORISED static void undo_two_paeth(uint8_t *upper, uint8_t *lower, const uint8_t *above, const uint8_t *rows,
                                      size_t width, size_t step)
{
    static const uint8_t none[4];
    const uint8_t *first = rows + 1, *second = first + width * step + 1;
    undo_as(PNG_FILTER_VALUE_PAETH, upper, above, first, 0, FILTER_LAG, step);
    const size_t last = (size_t)(FILTER_LAG - 1) * 4;
    channels left = widen_both(upper + last, none), corner = widen_both(above + last, none);
    channels alpha = (channels){0, 0, 0, UINT8_MAX, 0, 0, 0, UINT8_MAX} & (int16_t)(step == 3 ? -1 : 0);
    for (size_t x = FILTER_LAG, behind = 0; x < width; x++, behind++) {
        channels up = widen_both(above + x * 4, upper + behind * 4);
        left = (channels)((octets)widen_both(first + x * step, second + behind * step) +
                          (octets)predict(PNG_FILTER_VALUE_PAETH, left, up, corner));
        corner = up;
        octets pixels = narrow(left | alpha);
        memcpy(upper + x * 4, &pixels, 4);
        memcpy(lower + behind * 4, (const char *)&pixels + 4, 4);
    }
    undo_as(PNG_FILTER_VALUE_PAETH, lower, upper, second, width - FILTER_LAG, width, step);
}

bool filter_undo_two(uint8_t *upper, uint8_t *lower, const uint8_t *above, const uint8_t *rows, size_t width,
                     size_t step)
{
    if (width <= FILTER_LAG || rows[0] != PNG_FILTER_VALUE_PAETH || rows[1 + width * step] != PNG_FILTER_VALUE_PAETH)
        return false;
    undo_two_paeth(upper, lower, above, rows, width, step);
    return true;
}

VECTORISED static void undo(uint8_t *restrict rgba, const uint8_t *restrict above, const uint8_t *restrict row,
                            size_t width, size_t step)
{
    if (*row == PNG_FILTER_VALUE_PAETH) /* a loop of its own for the slowest */
        undo_as(PNG_FILTER_VALUE_PAETH, rgba, above, row + 1, 0, width, step);
    else
        undo_as(*row, rgba, above, row + 1, 0, width, step);
}

void filter_undo(uint8_t *restrict rgba, const uint8_t *restrict above, const uint8_t *restrict row, size_t width,
                 size_t step)
{
    undo(rgba, above, row, width, step);
}

#include "compare/levels.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "base/memory.h"
#include "image/colour.h"

/* sRGB's curve up to 1. Past that a level is 0.4% of the value, so that depths and bright lights count too. */
static float encode_light(float value)
{
    float size = fabsf(value);
    return copysignf(size <= 1 ? colour_from_linear(size) : 1 + logf(size), value);
}

/* Premultiplied, and with 255 for full. A float's colour counts even where alpha is 0, as EXR has it. */
static void to_levels(const struct image *image, const float rgba[4], float levels[4])
{
    bool is_float = image->format == IMAGE_FLOAT;
    float cover = is_float && !(rgba[3] > 0 && rgba[3] < 1) ? 1 : rgba[3];
    for (int c = 0; c < 3; c++)
        levels[c] = (is_float ? encode_light(rgba[c]) : rgba[c]) * cover * UINT8_MAX;
    levels[3] = rgba[3] * UINT8_MAX;
}

static int round_level(float level)
{
    return level > 0 ? level < UINT8_MAX ? (int)lrintf(level) : UINT8_MAX : 0;
}

/* The level that is as far above `first` as `b` is above `a`, or as far below if there is no room. */
static uint8_t level_apart(int first, float a, float b)
{
    bool inside = a >= 0 && a <= UINT8_MAX && b >= 0 && b <= UINT8_MAX;
    int gap = inside ? abs(round_level(b) - first) : isfinite(a - b) ? round_level(fabsf(a - b)) : UINT8_MAX;
    int step = gap ? gap : 1;
    if (first + step <= UINT8_MAX)
        return (uint8_t)(first + step);
    if (first - step >= 0)
        return (uint8_t)(first - step);
    return first > UINT8_MAX / 2 ? 0 : UINT8_MAX;
}

static struct image blank_like(const struct image *image)
{
    return (struct image){image->width, image->height, image->opaque, .pixels = memory_zeroed(image_area(image), 4)};
}

static bool same_value(float a, float b)
{
    return a == b || (isnan(a) && isnan(b));
}

/* Fitted values leave this many levels at each end, so that a silhouette keeps some contrast with its background. */
enum { MARGIN = 32, FITTED_LEVELS = UINT8_MAX - 2 * MARGIN };

struct span {
    float low, high; /* in levels, before the fit */
};

/* False unless both are opaque and grey, and use more than 8 of their 16 bits. The extremes are backgrounds. */
static bool fit_greys(const struct image *expected, const struct image *actual, struct span *out)
{
    enum { UNITS = UINT16_MAX / UINT8_MAX }; /* in a level */
    const struct image *const images[] = {expected, actual};
    int low = UINT16_MAX, high = 0;
    bool fine = false;
    for (size_t side = 0; side < COUNT_OF(images); side++) {
        if (images[side]->format != IMAGE_16_BIT)
            return false;
        for (size_t i = 0; i < image_area(images[side]); i++) {
            const uint16_t *pixel = images[side]->shorts + 4 * i;
            int grey = pixel[0];
            if (pixel[1] != grey || pixel[2] != grey || pixel[3] != UINT16_MAX)
                return false;
            fine |= grey % UNITS != 0;
            low = grey ? MIN(low, grey) : low;
            high = grey == UINT16_MAX ? high : MAX(high, grey);
        }
    }
    /* A level is at least a unit, so that rounding stays rounding. */
    *out = (struct span){(float)low / UNITS, (float)MAX(high, low + FITTED_LEVELS) / UNITS};
    return fine && high - low < FITTED_LEVELS * UNITS;
}

static void stretch(struct span span, float levels[4])
{
    for (int c = 0; c < 3; c++)
        levels[c] =
            fminf(fmaxf(MARGIN + FITTED_LEVELS * (levels[c] - span.low) / (span.high - span.low), 0), UINT8_MAX);
}

void levels_of_pair(const struct image *expected, const struct image *actual, bool fit, struct image out[2])
{
    struct span span = {0};
    bool fitted = fit && fit_greys(expected, actual, &span);
    out[0] = blank_like(expected);
    out[1] = blank_like(actual);
    bool mixed = (expected->format == IMAGE_FLOAT) != (actual->format == IMAGE_FLOAT);
    for (int y = 0; y < expected->height; y++) {
        for (int x = 0; x < expected->width; x++) {
            float a[4], b[4], first[4], second[4];
            image_get(expected, x, y, a);
            image_get(actual, x, y, b);
            to_levels(expected, a, first);
            to_levels(actual, b, second);
            if (fitted) {
                stretch(span, first);
                stretch(span, second);
            }
            bool unseen = !mixed && expected->format != IMAGE_FLOAT && a[3] == 0 && b[3] == 0;
            for (int c = 0; c < 4; c++) {
                bool same = mixed ? fabsf(first[c] - second[c]) < 1e-3F : same_value(a[c], b[c]);
                /* From the lower value, so that the images' order does not matter. */
                int lower = second[c] < first[c] || isnan(first[c]);
                float from = lower ? second[c] : first[c], to = lower ? first[c] : second[c];
                int level = round_level(from);
                image_at(&out[lower], x, y)[c] = (uint8_t)level;
                image_at(&out[1 - lower], x, y)[c] = same || unseen ? (uint8_t)level : level_apart(level, from, to);
            }
        }
    }
}

bool levels_differ_in_kind(const struct image *expected, const struct image *actual, int x, int y)
{
    float a[4], b[4];
    image_get(expected, x, y, a);
    image_get(actual, x, y, b);
    bool differ = false;
    for (int c = 0; c < 4; c++)
        differ |= !same_value(a[c], b[c]) && !(isfinite(a[c]) && isfinite(b[c]));
    return differ;
}

#include "compare/range.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "image/colour.h"

enum { SAMPLES = 4096 };

/* An even choice from a series of any length. */
struct samples {
    size_t seen, skipped, count;
    float values[SAMPLES];
};

struct distribution {
    bool coloured;
    float least[2], most[2]; /* the extreme, and the next value in from it */
    struct samples all[2], changed;
};

bool range_applies(const struct image images[2])
{
    return images[0].format != IMAGE_8_BIT || images[1].format != IMAGE_8_BIT;
}

/* Returns false for a pixel that cannot be seen. A float's colour counts even where alpha is 0, as EXR has it. */
static bool get_values(const struct image *image, int x, int y, enum range_scale scale, float rgba[4])
{
    image_get(image, x, y, rgba);
    if (image->format == IMAGE_FLOAT)
        return rgba[3] != 0 || rgba[0] != 0 || rgba[1] != 0 || rgba[2] != 0;
    for (int c = 0; scale != RANGE_LEVELS && c < 3; c++)
        rgba[c] = scale == RANGE_LIGHT ? colour_to_linear(rgba[c])
                                       : roundf(rgba[c] * (image->format == IMAGE_16_BIT ? 65535.0F : 255.0F));
    return rgba[3] > 0;
}

static bool has_colour(const struct image *image)
{
    for (int y = 0; y < image->height; y++) {
        for (int x = 0; x < image->width; x++) {
            float rgba[4];
            image_get(image, x, y, rgba);
            if (islessgreater(rgba[0], rgba[1]) || islessgreater(rgba[0], rgba[2]))
                return true;
        }
    }
    return false;
}

/* When it is full, a fifth as many are kept from then on. An odd stride does not fall in step with a row's width. */
static void add_sample(struct samples *samples, float value)
{
    enum { THINNING = 5 };
    if (samples->seen++ < samples->skipped)
        return;
    samples->seen = 0;
    if (samples->count == SAMPLES) {
        samples->count = 0;
        for (size_t i = 0; i < SAMPLES; i += THINNING)
            samples->values[samples->count++] = samples->values[i];
        samples->skipped = (samples->skipped + 1) * THINNING - 1;
    }
    samples->values[samples->count++] = value;
}

static int compare_floats(const void *first, const void *second)
{
    float a = *(const float *)first, b = *(const float *)second;
    return (a > b) - (a < b);
}

static void note_highest(float highest[2], float value)
{
    if (value > highest[0]) {
        highest[1] = highest[0];
        highest[0] = value;
    } else if (value < highest[0] && value > highest[1]) {
        highest[1] = value;
    }
}

/* The lowest values are noted negated, so that both ends are worked out alike. */
static void measure_side(const struct image images[2], int side, enum range_scale scale, struct distribution *spread)
{
    const struct image *image = &images[side], *other = &images[!side];
    bool paired = image->width == other->width && image->height == other->height;
    for (int y = 0; y < image->height; y++) {
        for (int x = 0; x < image->width; x++) {
            float values[4], others[4];
            if (!get_values(image, x, y, scale, values))
                continue;
            if (paired)
                get_values(other, x, y, scale, others);
            for (int c = 0; c < (spread->coloured ? 3 : 1); c++) {
                if (!isfinite(values[c]))
                    continue;
                note_highest(spread->most, values[c]);
                note_highest(spread->least, -values[c]);
                add_sample(&spread->all[side], values[c]);
                if (paired && values[c] != others[c])
                    add_sample(&spread->changed, values[c]);
            }
        }
    }
}

/* Of sorted samples times `sign`, the value that all but a hundredth lie under. */
static double bulk_end(const struct samples *samples, int sign)
{
    size_t left_out = samples->count / 100;
    return samples->count ? (double)sign * samples->values[sign > 0 ? samples->count - 1 - left_out : left_out]
                          : -INFINITY;
}

static double bulk_of_all(const struct distribution *spread, int sign)
{
    return fmax(fmax(bulk_end(&spread->all[0], sign), bulk_end(&spread->all[1], sign)),
                bulk_end(&spread->changed, sign));
}

/* Whether a twentieth of each image has the value. */
static bool is_background(const struct distribution *spread, float value)
{
    for (const struct samples *samples = spread->all; samples < spread->all + 2; samples++) {
        size_t count = 0;
        for (size_t i = 0; i < samples->count; i++)
            count += samples->values[i] == value;
        if (count * 20 < samples->count)
            return false;
    }
    return !spread->coloured;
}

/* Where the range ends, times `sign`. A margin keeps what is left out apart from the values next to it. */
static double fit_end(const struct distribution *spread, int sign)
{
    enum { FAR_OUT = 8, MARGIN = 4 };
    const float *near = sign > 0 ? spread->most : spread->least, *far = sign > 0 ? spread->least : spread->most;
    double end = near[0];
    if (is_background(spread, (float)sign * near[0])) {
        double span = (double)near[1] + far[is_background(spread, (float)-sign * far[0])];
        span = span > 0 ? span : (double)near[1] + far[0];
        return span > 0 ? fmin(end, near[1] + span / MARGIN) : end;
    }
    double bulk = bulk_of_all(spread, sign), span = bulk + bulk_of_all(spread, -sign);
    return span > 0 && end - bulk > FAR_OUT * span ? bulk + span / MARGIN : end;
}

struct range range_fit(const struct image images[2], bool of_ids)
{
    struct distribution *spread = memory_zeroed(1, sizeof *spread);
    spread->least[0] = spread->least[1] = spread->most[0] = spread->most[1] = -INFINITY;
    spread->coloured = has_colour(&images[0]) || has_colour(&images[1]);
    int floats = (images[0].format == IMAGE_FLOAT) + (images[1].format == IMAGE_FLOAT);
    bool mixed = floats == 1 && images[0].data && images[1].data;
    struct range range = {!floats                                  ? RANGE_LEVELS
                          : !of_ids && (mixed || spread->coloured) ? RANGE_LIGHT
                                                                   : RANGE_NUMBERS};
    for (int side = 0; side < 2; side++) {
        measure_side(images, side, range.scale, spread);
        qsort(spread->all[side].values, spread->all[side].count, sizeof(float), compare_floats);
    }
    qsort(spread->changed.values, spread->changed.count, sizeof(float), compare_floats);
    range.coloured = spread->coloured;
    range.least = -spread->least[0];
    range.most = spread->most[0];
    bool varies = range.least < range.most;
    range.low = varies ? -fit_end(spread, -1) : fmin(range.least, 0);
    range.high = varies ? fit_end(spread, 1) : fmax(range.most, 1);
    /* Colours keep their hue only if black stays 0, and an ordinary picture should look as it does elsewhere. */
    if (spread->coloured) {
        range.low = fmin(range.low, 0);
        range.high = range.high >= 0.5 ? fmax(range.high, 1) : range.high;
    }
    free(spread);
    return range;
}

void range_join(struct range *range, const struct range *other)
{
    if (range->scale == RANGE_LEVELS || other->scale == RANGE_LIGHT)
        range->scale = other->scale;
    range->coloured |= other->coloured;
    range->low = fmin(range->low, other->low);
    range->high = fmax(range->high, other->high);
    range->least = fmin(range->least, other->least);
    range->most = fmax(range->most, other->most);
}

/* NULL if the pixel is all finite. */
static const uint8_t *colour_of_fault(const float rgba[4])
{
    static const uint8_t colours[][4] = {{255, 0, 255, 255}, {0, 255, 255, 255}, {255, 160, 0, 255}};
    const uint8_t *colour = NULL;
    for (int c = 0; c < 4 && colour != colours[0]; c++)
        if (!isfinite(rgba[c]))
            colour = colours[isnan(rgba[c]) ? 0 : rgba[c] > 0 ? 1 : 2];
    return colour;
}

struct image range_show(const struct image *image, const struct range *range)
{
    if (!image->data)
        return (struct image){0};
    struct image shown = {image->width, image->height, image->opaque, .pixels = memory_zeroed(image_area(image), 4)};
    for (int y = 0; y < image->height; y++) {
        for (int x = 0; x < image->width; x++) {
            float rgba[4];
            if (!get_values(image, x, y, range->scale, rgba))
                continue;
            const uint8_t *fault = colour_of_fault(rgba);
            if (fault) {
                memcpy(image_at(&shown, x, y), fault, 4);
                continue;
            }
            for (int c = 0; c < 3; c++) {
                double share = (rgba[c] - range->low) / (range->high - range->low);
                rgba[c] = share <= 0                    ? 0
                          : share >= 1                  ? 1
                          : range->scale == RANGE_LIGHT ? colour_from_linear((float)share)
                                                        : (float)share;
            }
            rgba[3] = rgba[3] > 0 ? rgba[3] : 1;
            image_set(&shown, x, y, rgba);
        }
    }
    return shown;
}

struct image range_show_alone(const struct image *image)
{
    struct range range = range_fit((struct image[2]){*image}, false);
    return range_show(image, &range);
}

/* The checks that judge each pixel by its 9x9 neighbourhood: tone, grain, detail and hue.
 * The work is done a tile at a time, in planes that stay in the CPU's cache. Each loop runs over a whole plane, so that
 * it vectorises; values in the margin come out wrong, and are not used. */
#include <string.h>

#include "base/memory.h"
#include "base/system/vector.h"
#include "compare/checks.h"

/* Each allowance is a number of levels for rounding, plus a share of the neighbourhood's mean contrast for where
 * samples fall. Contrast spans two pixels, so a share of 0.5 would let everything move by a whole pixel. */
#define TONE_LEVELS 4.25F
#define TONE_SHARE 0.35F
#define GRAIN_LEVELS 1.75F
#define GRAIN_SHARE 0.7F
#define DETAIL_LEVELS 5.0F
#define DETAIL_SHARE 4.0F

enum {
    NEIGHBOURHOOD = (2 * DRIFT_RADIUS + 1) * (2 * DRIFT_RADIUS + 1),
    GRAIN_REACH = 2,
    MARGIN = DRIFT_RADIUS + 1 + GRAIN_REACH,
    STRIDE = 128,
    TILE_WIDTH = STRIDE - 2 * MARGIN,
    TILE_HEIGHT = 58,
    PLANE = STRIDE * (TILE_HEIGHT + 2 * MARGIN),
    /* Scores are whole numbers with the check in their low bits, so that one maximum finds both. */
    SCORE_ONE = 4096,
    CHECK_BITS = 2,
};

/* The channels are red, green, blue, alpha, and two of hue: red against green, and blue against yellow. */
enum { CHANNEL_ALPHA = 3, CHANNEL_RED_GREEN, CHANNEL_BLUE_YELLOW };

/* For each image, the largest over some channels. */
struct ranges {
    uint8_t contrast[2][PLANE];
    uint8_t stray[2][PLANE]; /* how far the other image's pixel lies outside this one's 3x3 range */
    uint8_t blend[2][PLANE]; /* how far this one's pixel lies inside that range */
};

struct tile {
    struct rect area;
    uint32_t pixels[2][PLANE];
    uint8_t delta[PLANE], values[2][CHANNEL_BLUE_YELLOW + 1][PLANE];
    struct ranges colour, hue;
    int16_t tone[PLANE], grain[PLANE]; /* the largest over the channels */
    int16_t gain[PLANE];               /* the difference, summed over them */
    int16_t work[PLANE], spare[PLANE], contrast_sums[2][PLANE];
    int32_t scores[PLANE];
};

/* Copies the tile and its margin from an array of the image's size, whose items have `size` bytes. */
static inline void load(const struct image *image, const uint8_t *items, size_t size, struct rect area, uint8_t *plane)
{
    int left = area.x - MARGIN, first = MAX(-left, 0), end = MIN(image->width - left, STRIDE);
    for (int y = 0; y < PLANE / STRIDE; y++, plane += STRIDE * size) {
        const uint8_t *row =
            items + (size_t)pixel_mirror(area.y - MARGIN + y, image->height) * (size_t)image->width * size;
        memcpy(plane + (size_t)first * size, row + (size_t)(left + first) * size, (size_t)(end - first) * size);
        for (int x = first ? 0 : end; x < STRIDE; x = x + 1 == first ? end : x + 1)
            memcpy(plane + (size_t)x * size,
                   row + (size_t)pixel_mirror(left + MIN(x, end + MARGIN), image->width) * size, size);
    }
}

/* Hue is kept at half scale, so that it fits a byte. */
VECTORISED static void split_channels(const uint8_t *restrict bytes, uint8_t values[restrict][PLANE])
{
    for (size_t i = 0; i < PLANE; i++)
        for (size_t c = 0; c < 4; c++)
            values[c][i] = bytes[i * 4 + c];
    for (size_t i = 0; i < PLANE; i++) {
        uint8_t red = values[0][i], green = values[1][i], yellow = (uint8_t)((red + green + 1) >> 1);
        values[CHANNEL_RED_GREEN][i] = (uint8_t)((red + (uint8_t)~green + 1) >> 1);
        values[CHANNEL_BLUE_YELLOW][i] = (uint8_t)((values[2][i] + (uint8_t)~yellow + 1) >> 1);
    }
}

/* Contrast is the highest value less the lowest in a 3x3 neighbourhood. */
VECTORISED static void measure_range(const uint8_t *restrict values, const uint8_t *restrict other,
                                     struct ranges *restrict ranges, size_t side)
{
    uint8_t *contrast = ranges->contrast[side], *stray = ranges->stray[side], *blend = ranges->blend[side];
    uint8_t least[PLANE], most[PLANE];
    least[0] = most[0] = least[PLANE - 1] = most[PLANE - 1] = 0;
    for (size_t i = 1; i < PLANE - 1; i++) {
        uint8_t a = values[i - 1], b = values[i], c = values[i + 1], lower = MIN(a, b), higher = MAX(a, b);
        least[i] = MIN(lower, c);
        most[i] = MAX(higher, c);
    }
    for (size_t i = STRIDE; i < PLANE - STRIDE; i++) {
        uint8_t low = MIN(least[i - STRIDE], least[i]), high = MAX(most[i - STRIDE], most[i]);
        low = MIN(low, least[i + STRIDE]);
        high = MAX(high, most[i + STRIDE]);
        uint8_t range = (uint8_t)(high - low);
        uint8_t outside = (uint8_t)(MAX(other[i], high) - high) | (uint8_t)(low - MIN(other[i], low));
        contrast[i] = MAX(contrast[i], range);
        stray[i] = MAX(stray[i], outside);
        uint8_t above = (uint8_t)(values[i] - low), below = (uint8_t)(high - values[i]), inside = MIN(above, below);
        blend[i] = MAX(blend[i], inside);
    }
}

/* Replaces each value with the sum over its 9x9 neighbourhood, as sums of three, four times over. */
VECTORISED static void sum_around(int16_t *restrict values, int16_t *restrict spare)
{
    for (size_t step = 1; step <= STRIDE; step *= STRIDE) {
        for (size_t i = step; i < PLANE - step; i++)
            spare[i] = (int16_t)(values[i - step] + values[i] + values[i + step]);
        for (size_t i = 3 * step; i < PLANE - 3 * step; i++)
            values[i] = (int16_t)(spare[i - 3 * step] + spare[i] + spare[i + 3 * step]);
    }
}

VECTORISED static void measure_difference(struct tile *restrict tile, int channel)
{
    for (size_t i = 0; i < PLANE; i++) {
        int16_t difference = (int16_t)(tile->values[1][channel][i] - tile->values[0][channel][i]);
        tile->work[i] = (int16_t)(difference & -(tile->delta[i] != 0));
        tile->gain[i] = (int16_t)(tile->gain[i] + difference);
    }
    for (size_t i = STRIDE; i < PLANE; i++) {
        int16_t step = (int16_t)(2 * tile->work[i] - tile->work[i - 1] - tile->work[i - STRIDE]);
        step = (int16_t)((int16_t)abs(step) >> 1);
        step = MIN(step, UINT8_MAX); /* so that a neighbourhood's sum fits */
        tile->grain[i] = MAX(tile->grain[i], step);
    }
    sum_around(tile->work, tile->spare);
    for (size_t i = 0; i < PLANE; i++) {
        int16_t tone = (int16_t)abs(tile->work[i]);
        tile->tone[i] = MAX(tile->tone[i], tone);
    }
}

static inline int32_t score_of(float measured, float allowed, enum drift_check check)
{
    return (int32_t)(measured * SCORE_ONE / allowed) << CHECK_BITS | (int32_t)check;
}

VECTORISED static void sum_contrast(struct tile *restrict tile, const uint8_t *restrict contrast, size_t side)
{
    for (size_t i = 0; i < PLANE; i++)
        tile->contrast_sums[side][i] = contrast[i];
    sum_around(tile->contrast_sums[side], tile->spare);
}

/* Tone is judged by the mean of the two images' contrast. Grain is judged by the smoother image, or noise would
 * excuse itself; but by the most contrast nearby, since a flipped pixel and its grain lie beside that image's edge. */
VECTORISED static void score_tone_and_grain(struct tile *restrict tile)
{
    enum { ROWS = GRAIN_REACH * STRIDE };
    const int16_t *first = tile->contrast_sums[0], *second = tile->contrast_sums[1];
    int16_t *smoother = tile->work, *across = tile->spare;
    sum_around(tile->grain, tile->spare);
    for (size_t i = 0; i < PLANE; i++)
        smoother[i] = MIN(first[i], second[i]);
    for (size_t i = GRAIN_REACH; i < PLANE - GRAIN_REACH; i++) {
        int16_t sides = MAX(smoother[i - GRAIN_REACH], smoother[i + GRAIN_REACH]);
        across[i] = MAX(sides, smoother[i]);
    }
    for (size_t i = (size_t)MARGIN * STRIDE; i < PLANE - MARGIN * STRIDE; i++) {
        int16_t nearby = MAX(across[i - ROWS], across[i + ROWS]);
        nearby = MAX(nearby, across[i]);
        float mean = (float)(first[i] + second[i]) / 2;
        int32_t tone = score_of(tile->tone[i], TONE_LEVELS * NEIGHBOURHOOD + TONE_SHARE * mean, DRIFT_TONE);
        int32_t grain =
            score_of(tile->grain[i], GRAIN_LEVELS * NEIGHBOURHOOD + GRAIN_SHARE * (float)nearby, DRIFT_GRAIN);
        tile->scores[i] = MAX(tone, grain);
    }
}

/* Values that one image lacks, judged by how smooth that image is. A lone pixel counts a quarter. */
VECTORISED static void score_strays(struct tile *restrict tile, const uint8_t *restrict stray, size_t side,
                                    enum drift_check check)
{
    const int16_t *restrict contrast = tile->contrast_sums[side];
    for (size_t i = 1; i < PLANE - 1; i++)
        tile->spare[i] = (int16_t)(stray[i - 1] + stray[i] + stray[i + 1]);
    for (size_t i = (size_t)MARGIN * STRIDE; i < PLANE - MARGIN * STRIDE; i++) {
        int16_t around = (int16_t)(tile->spare[i - STRIDE] + tile->spare[i] + tile->spare[i + STRIDE]);
        int16_t own = (int16_t)(4 * stray[i]);
        int32_t score =
            score_of(MIN(own, around), 4 * (DETAIL_LEVELS + DETAIL_SHARE / NEIGHBOURHOOD * (float)contrast[i]), check);
        tile->scores[i] = MAX(tile->scores[i], score);
    }
}

static void score_pixels(struct tile *tile)
{
    for (size_t side = 0; side < 2; side++)
        sum_contrast(tile, tile->colour.contrast[side], side);
    score_tone_and_grain(tile);
    for (size_t side = 0; side < 2; side++) {
        score_strays(tile, tile->colour.stray[side], side, DRIFT_DETAIL);
        sum_contrast(tile, tile->hue.contrast[side], side);
        score_strays(tile, tile->hue.stray[side], side, DRIFT_HUE);
    }
}

/* Returns the row's highest score. */
VECTORISED static int32_t add_row(const struct tile *restrict tile, size_t first, uint8_t *restrict marks,
                                  int32_t limit, struct neighbourhoods *neighbourhoods)
{
    const struct ranges *colour = &tile->colour;
    size_t width = (size_t)tile->area.width;
    uint16_t edge_contrast = 0, edge_change = 0, first_blends = 0, second_blends = 0;
    int16_t edge_bias = 0;
    int32_t best = 0;
    for (size_t x = 0, i = first; x < width; x++, i++) {
        uint8_t contrast = (uint8_t)((colour->contrast[0][i] + colour->contrast[1][i] + 1) >> 1);
        uint8_t edge = ((contrast >= PIXEL_EDGE_CONTRAST) & (marks[x] != MARK_IGNORED)) ? UINT8_MAX : 0;
        uint8_t change = pixel_excess(tile->delta[i]) & edge;
        uint8_t a = colour->blend[0][i] > PIXEL_ROUNDING ? change : 0;
        uint8_t b = colour->blend[1][i] > PIXEL_ROUNDING ? change : 0;
        edge_bias = (int16_t)(edge_bias + ((tile->gain[i] > 0) - (tile->gain[i] < 0)) * change);
        edge_contrast = (uint16_t)(edge_contrast + (contrast & edge));
        edge_change = (uint16_t)(edge_change + change);
        first_blends = (uint16_t)(first_blends + a);
        second_blends = (uint16_t)(second_blends + b);
    }
    for (size_t x = 0, i = first; x < width; x++, i++) {
        best = MAX(best, tile->scores[i]);
        marks[x] = (uint8_t)(marks[x] + ((marks[x] == MARK_TOLERATED) & (tile->scores[i] >> CHECK_BITS > limit)));
    }
    neighbourhoods->edge_contrast += edge_contrast;
    neighbourhoods->edge_change += edge_change;
    neighbourhoods->edge_bias += edge_bias;
    neighbourhoods->blended[0] += first_blends;
    neighbourhoods->blended[1] += second_blends;
    return best;
}

/* Returns false for a tile of one colour in both images, which adds nothing. */
static bool measure_tile(struct tile *tile, const struct image pair[2], const uint8_t *deltas)
{
    for (size_t side = 0; side < 2; side++)
        load(pair, pair[side].pixels, 4, tile->area, (uint8_t *)tile->pixels[side]);
    bool same = memcmp(tile->pixels[0], tile->pixels[1], sizeof tile->pixels[0]) == 0;
    if (same && memcmp(tile->pixels[0], tile->pixels[0] + 1, (PLANE - 1) * sizeof(uint32_t)) == 0)
        return false;
    load(pair, deltas, 1, tile->area, tile->delta);
    memset(&tile->colour, 0, offsetof(struct tile, work) - offsetof(struct tile, colour));
    for (size_t side = 0; side < 2; side++)
        split_channels((const uint8_t *)tile->pixels[side], tile->values[side]);
    for (int channel = 0; channel <= (same ? CHANNEL_ALPHA : CHANNEL_BLUE_YELLOW); channel++) {
        if (channel == CHANNEL_ALPHA && pair[0].opaque && pair[1].opaque)
            continue;
        struct ranges *ranges = channel > CHANNEL_ALPHA ? &tile->hue : &tile->colour;
        for (size_t side = 0; side < 2; side++)
            measure_range(tile->values[side][channel], tile->values[1 - side][channel], ranges, side);
        if (!same && channel <= CHANNEL_ALPHA)
            measure_difference(tile, channel);
    }
    if (same)
        memset(tile->scores, 0, sizeof tile->scores);
    else
        score_pixels(tile);
    return true;
}

struct neighbourhoods neighbourhoods_measure(const struct image pair[2], const uint8_t *deltas, uint8_t *marks,
                                             double limit)
{
    struct tile *tile = memory_zeroed(1, sizeof *tile);
    struct rect whole = {0, 0, pair->width, pair->height};
    struct neighbourhoods neighbourhoods = {0};
    int32_t best = 0, whole_limit = (int32_t)MIN(limit * SCORE_ONE, INT32_MAX);
    for (int top = 0; top < whole.height; top += TILE_HEIGHT) {
        for (int left = 0; left < whole.width; left += TILE_WIDTH) {
            tile->area = rect_intersect(whole, (struct rect){left, top, TILE_WIDTH, TILE_HEIGHT});
            if (!measure_tile(tile, pair, deltas))
                continue;
            for (int y = 0; y < tile->area.height; y++) {
                size_t first = (size_t)(y + MARGIN) * STRIDE + MARGIN;
                uint8_t *row = marks + (size_t)(top + y) * (size_t)whole.width + left;
                int32_t score = add_row(tile, first, row, whole_limit, &neighbourhoods);
                for (int x = 0; score > best; x++) {
                    if (tile->scores[first + (size_t)x] == score) {
                        best = score;
                        neighbourhoods.worst = (struct drift){(double)(best >> CHECK_BITS) / SCORE_ONE,
                                                              best & ((1 << CHECK_BITS) - 1), left + x, top + y};
                    }
                }
            }
        }
    }
    free(tile);
    return neighbourhoods;
}

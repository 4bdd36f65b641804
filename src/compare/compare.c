#include "compare/compare.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/system/vector.h"
#include "compare/drift.h"
#include "compare/levels.h"

/* In the order of enum drift_check. */
static const struct {
    const char *name, *meaning;
} checks[] = {
    {"tone", "colour or brightness"}, {"grain", "noise"},   {"detail", "fine detail"}, {"hue", "hue"},
    {"edges", "the edges"},           {"shape", "a shape"}, {"place", "one place"},    {"outlier", "one place"},
};

VECTORISED static void premultiply(uint8_t *restrict out, const uint8_t *restrict in, size_t count)
{
    for (size_t i = 0; i < count * 4; i += 4) {
        for (size_t c = 0; c < 3; c++)
            out[i + c] = (uint8_t)((uint16_t)(in[i + c] * in[i + 3] + 127) / 255);
        out[i + 3] = in[i + 3];
    }
}

/* The image as it is compared. Its pixels are the original's, unless they have to change. */
static struct image working_copy(const struct image *image, bool to_be_changed)
{
    struct image copy = *image;
    if (!image->opaque || to_be_changed) {
        copy.pixels = memory_resize(NULL, image_area(image), 4);
        premultiply(copy.pixels, image->pixels, image_area(image));
    }
    return copy;
}

struct tally {
    uint64_t squares;
    size_t differing, counted;
    int max_delta;
};

/* Leaves each pixel's largest difference in `deltas`. */
VECTORISED static void tally_row(const uint8_t *restrict a, const uint8_t *restrict b, size_t width, uint8_t allowed,
                                 uint8_t *restrict deltas, struct tally *tally)
{
    enum { RUN = 1024 }; /* pixels whose squares fit 32 bits */
    uint8_t apart[RUN * 4] = {0};
    for (size_t first = 0; first < width; first += RUN) {
        size_t count = width - first < RUN ? width - first : RUN;
        uint8_t most = 0;
        uint32_t squares = 0;
        uint16_t differing = 0, counted = 0;
        for (size_t i = 0; i < count * 4; i++) {
            uint8_t x = a[first * 4 + i], y = b[first * 4 + i];
            apart[i] = (uint8_t)((x > y ? x : y) - (x < y ? x : y));
            squares += (uint32_t)((int16_t)apart[i] * (int16_t)apart[i]);
        }
        for (size_t i = 0; i < count; i++) {
            const uint8_t *pixel = apart + i * 4;
            uint8_t front = pixel[0] > pixel[1] ? pixel[0] : pixel[1], back = pixel[2] > pixel[3] ? pixel[2] : pixel[3];
            uint8_t delta = deltas[first + i] = front > back ? front : back;
            most = delta > most ? delta : most;
            differing = (uint16_t)(differing + (delta > 0));
            counted = (uint16_t)(counted + (delta > allowed));
        }
        tally->squares += squares;
        tally->differing += differing;
        tally->counted += counted;
        tally->max_delta = most > tally->max_delta ? most : tally->max_delta;
    }
}

VECTORISED static void mark_row(uint8_t *restrict marks, const uint8_t *restrict deltas, size_t width, uint8_t allowed)
{
    for (size_t x = 0; x < width; x++)
        marks[x] = marks[x] == MARK_IGNORED ? MARK_IGNORED : (uint8_t)((deltas[x] > 0) + (deltas[x] > allowed));
}

/* Marks a pixel as a fault if it is off by more than `allowed`, and leaves each pixel's delta in `deltas`. */
static void count_differences(const struct image pair[2], int allowed, uint8_t *deltas, struct comparison *out)
{
    size_t width = (size_t)pair->width;
    struct tally tally = {0};
    for (int y = 0; y < pair->height; y++, deltas += width) {
        int before = tally.max_delta;
        tally_row(image_at(&pair[0], 0, y), image_at(&pair[1], 0, y), width, (uint8_t)allowed, deltas, &tally);
        mark_row(out->marks + (size_t)y * width, deltas, width, (uint8_t)allowed);
        if (tally.max_delta > before)
            out->worst =
                pixel_block(pair, (int)((uint8_t *)memchr(deltas, tally.max_delta, width) - deltas), y, DRIFT_RADIUS);
    }
    out->differing = tally.differing;
    out->counted = tally.counted;
    out->max_delta = tally.max_delta;
    /* Over the three colours, and over alpha too if either image has it. */
    double values = (double)out->area * (pair[0].opaque && pair[1].opaque ? 3 : 4);
    out->psnr = tally.squares ? 10 * log10(255.0 * 255.0 * values / (double)tally.squares) : INFINITY;
}

/* Gives both images the same pixel, and one that does not depend on their order. */
static void ignore_pixel(struct image pair[2], int x, int y, struct comparison *out)
{
    uint8_t *a = image_at(&pair[0], x, y), *b = image_at(&pair[1], x, y);
    uint8_t *mark = out->marks + (size_t)y * (size_t)pair->width + x;
    for (int c = 0; c < 4; c++)
        a[c] = b[c] = MIN(a[c], b[c]);
    out->area -= *mark != MARK_IGNORED;
    *mark = MARK_IGNORED;
}

static void ignore_areas(struct image pair[2], struct comparison *out)
{
    const struct rects *areas = &out->tolerance.ignore;
    for (size_t i = 0; i < areas->count; i++) {
        struct rect area = rect_intersect(areas->items[i], (struct rect){0, 0, pair->width, pair->height});
        for (int y = area.y; y < area.y + area.height; y++)
            for (int x = area.x; x < area.x + area.width; x++)
                ignore_pixel(pair, x, y, out);
    }
}

static double pixels_allowed(const struct comparison *comparison)
{
    const struct pixel_budget *budget = &comparison->tolerance.max_pixels;
    return budget->percent ? floor(budget->amount * (double)comparison->area / 100 + 1e-9) : budget->amount;
}

static void judge_drift(const struct image pair[2], uint8_t *deltas, struct comparison *out)
{
    struct drift drift = drift_measure(pair, deltas, out->marks, out->tolerance.leniency);
    out->score = drift.score / out->tolerance.leniency;
    out->reason = checks[drift.check].name;
    if (drift.check == DRIFT_EDGES && out->score > 1)
        count_differences(pair, PIXEL_ROUNDING, deltas, out);
    /* Where all that differs is ties, no neighbourhood scored, and the largest delta stands. */
    if (out->marks[(size_t)drift.y * (size_t)pair->width + (size_t)drift.x] != MARK_SAME)
        out->worst = pixel_block(pair, drift.x, drift.y, DRIFT_RADIUS);
}

/* The levels by which a pixel may be off before it is counted. */
static int levels_allowed(const struct tolerance *tolerance)
{
    const int levels[] = {[TOLERANCE_DRIFT] = UINT8_MAX,
                          [TOLERANCE_EXACT] = 0,
                          [TOLERANCE_LIMITS] = tolerance->max_delta,
                          [TOLERANCE_ROUNDING] = 1};
    return levels[tolerance->mode];
}

static void judge(const struct image pair[2], struct comparison *out)
{
    enum tolerance_mode mode = out->tolerance.mode;
    uint8_t *deltas = memory_resize(NULL, image_area(pair), 1);
    memory_prefer_huge_pages(deltas, image_area(pair));
    count_differences(pair, levels_allowed(&out->tolerance), deltas, out);
    if (mode == TOLERANCE_DRIFT && out->differing)
        judge_drift(pair, deltas, out);
    else if (mode == TOLERANCE_ROUNDING)
        out->score = out->max_delta;
    else if (out->counted)
        out->score =
            mode == TOLERANCE_EXACT || pixels_allowed(out) == 0 ? INFINITY : (double)out->counted / pixels_allowed(out);
    free(deltas);
}

/* No driver's drift turns a number into a NaN or an infinity. */
static void judge_numbers(const struct image *expected, const struct image *actual, struct comparison *out)
{
    uint8_t *mark = out->marks;
    for (int y = 0; y < expected->height; y++) {
        for (int x = 0; x < expected->width; x++, mark++) {
            if (*mark == MARK_IGNORED || !levels_differ_in_kind(expected, actual, x, y))
                continue;
            *mark = MARK_FAULT;
            if (!out->not_finite++)
                out->worst = pixel_block(expected, x, y, DRIFT_RADIUS);
        }
    }
    if (out->not_finite && out->tolerance.mode == TOLERANCE_DRIFT) {
        out->score = INFINITY;
        out->reason = "numbers";
    }
}

void compare_images(const struct image *expected, const struct image *actual, const struct tolerance *tolerance,
                    struct comparison *out)
{
    *out = (struct comparison){
        .same_size = expected->width == actual->width && expected->height == actual->height,
        .sizes = {{expected->width, expected->height}, {actual->width, actual->height}},
        .area = image_area(expected),
        .psnr = INFINITY,
        .tolerance = *tolerance,
    };
    out->match = out->same_size;
    out->score = out->same_size ? 0 : INFINITY;
    if (!out->same_size ||
        (expected->format == actual->format && memcmp(expected->data, actual->data, image_bytes(expected)) == 0))
        return;
    bool bytes = expected->format == IMAGE_8_BIT && actual->format == IMAGE_8_BIT;
    struct image pair[2];
    if (bytes) {
        pair[0] = working_copy(expected, tolerance->ignore.count > 0);
        pair[1] = working_copy(actual, tolerance->ignore.count > 0);
    } else {
        levels_of_pair(expected, actual, tolerance->mode == TOLERANCE_DRIFT, pair);
    }
    out->marks = memory_zeroed(out->area, 1);
    memory_prefer_huge_pages(out->marks, out->area);
    ignore_areas(pair, out);
    judge(pair, out);
    if (!bytes)
        judge_numbers(expected, actual, out);
    out->match = out->score <= 1;
    if (!out->match && !out->not_finite)
        out->change = change_find(pair, bytes ? (struct image[]){*expected, *actual} : pair, out->marks);
    if (pair[0].pixels != expected->pixels)
        free(pair[0].pixels);
    if (pair[1].pixels != actual->pixels)
        free(pair[1].pixels);
}

void comparison_finish(struct comparison *comparison)
{
    free(comparison->marks);
    comparison->marks = NULL;
}

static void describe_drift(const struct comparison *comparison, struct buffer *out)
{
    const char *meaning = comparison->reason;
    for (size_t i = 0; i < COUNT_OF(checks); i++)
        meaning = text_equal(comparison->reason, checks[i].name) ? checks[i].meaning : meaning;
    double score = comparison->score;
    if (score <= 1)
        buffer_printf(out, "%s drifted, by %.0f%% of the limit; ", meaning, ceil(score * 100));
    else
        buffer_printf(out, "%s changed %.*f times as much as is allowed; ", meaning, score < 10,
                      score < 10 ? ceil(score * 10) / 10 : score);
}

/* "N pixels (P%)", with a word in between. */
static void describe_pixels(double count, const char *word, const struct comparison *comparison, struct buffer *out)
{
    double percent = count * 100 / (double)comparison->area;
    buffer_printf(out, "%.0f %spixel%s ", count, word, text_plural((size_t)count));
    if (count > 0 && percent < 0.01)
        buffer_puts(out, "(under 0.01%)");
    else
        buffer_printf(out, "(%.3g%%)", percent);
}

static void describe_counted(const struct comparison *comparison, struct buffer *out)
{
    int levels = comparison->tolerance.max_delta;
    describe_pixels((double)comparison->counted, "", comparison, out);
    if (comparison->tolerance.mode == TOLERANCE_ROUNDING) {
        buffer_puts(out, " off by more than rounding, on the same driver; ");
        return;
    }
    buffer_printf(out, " off by more than %d level%s, ", levels, text_plural((size_t)levels));
    describe_pixels(pixels_allowed(comparison), "", comparison, out);
    buffer_puts(out, " allowed; ");
}

void comparison_describe(const struct comparison *comparison, struct buffer *out)
{
    const int(*sizes)[2] = comparison->sizes;
    const struct tolerance *tolerance = &comparison->tolerance;
    if (!comparison->same_size) {
        buffer_printf(out, "the sizes differ: expected %dx%d, got %dx%d", sizes[0][0], sizes[0][1], sizes[1][0],
                      sizes[1][1]);
        return;
    }
    if (!comparison->differing) {
        buffer_puts(out, "no pixel differs");
        return;
    }
    if (comparison->not_finite)
        buffer_printf(out, "%zu pixel%s with a NaN or an infinity in only one image; ", comparison->not_finite,
                      text_plural(comparison->not_finite));
    else if (tolerance->mode == TOLERANCE_DRIFT)
        describe_drift(comparison, out);
    else if (tolerance->mode == TOLERANCE_EXACT)
        buffer_puts(out, "no difference is allowed; ");
    else if (tolerance->mode == TOLERANCE_ROUNDING && !comparison->counted)
        buffer_puts(out, "only rounding differs; ");
    else
        describe_counted(comparison, out);
    const struct rect *worst = &comparison->worst;
    describe_pixels((double)comparison->differing, "differing ", comparison, out);
    buffer_printf(out, ", largest delta %d, PSNR %.1f dB, worst region %d,%d,%d,%d", comparison->max_delta,
                  comparison->psnr, worst->x, worst->y, worst->width, worst->height);
    if (comparison->change.kind != CHANGE_UNCLEAR) {
        buffer_puts(out, "; it looks ");
        change_describe(comparison->change, out);
    }
}

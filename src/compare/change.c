#include "compare/change.h"

#include <string.h>

#include "base/memory.h"
#include "base/system/vector.h"
#include "base/text.h"
#include "compare/mark.h"
#include "compare/pixel.h"

enum {
    UNEXPLAINED = 8,   /* a change is named if it leaves at most one part in so many of the difference */
    SAMPLED_ROWS = 32, /* about so many rows rule out a wrong guess, before all of them confirm a right one */
    LARGEST_SHIFT = 2, /* pixels */
};

static const struct {
    const char *name, *words;
} kinds[] = {
    [CHANGE_UNCLEAR] = {NULL, NULL},
    [CHANGE_ALPHA] = {"alpha", "as if only alpha changed"},
    [CHANGE_SHIFTED] = {"shifted", "shifted"},
    [CHANGE_FLIPPED] = {"flipped", "flipped upside down"},
    [CHANGE_MIRRORED] = {"mirrored", "mirrored left to right"},
    [CHANGE_TURNED] = {"turned", "turned by 180 degrees"},
    [CHANGE_SWAPPED] = {"red_blue_swapped", "as if red and blue were swapped"},
    [CHANGE_BRIGHTER] = {"brighter", "brighter overall"},
    [CHANGE_DARKER] = {"darker", "darker overall"},
    [CHANGE_SOFTER] = {"antialiasing", "as if only anti-aliasing or filtering changed: edges are softer"},
    [CHANGE_HARDER] = {"antialiasing", "as if only anti-aliasing or filtering changed: edges are harder"},
};

/* Over each channel's difference past rounding. */
VECTORISED static uint32_t sum_excess(const uint8_t *a, const uint8_t *b, size_t pixels)
{
    uint32_t sum = 0;
    for (size_t i = 0; i < pixels * 4; i++)
        sum += pixel_excess((uint8_t)(MAX(a[i], b[i]) - MIN(a[i], b[i])));
    return sum;
}

/* Odd, so that it does not keep in step with a pattern. */
static int sampling_step(const struct image *image)
{
    return image->height / SAMPLED_ROWS | 1;
}

/* What is left of a row's difference once the change is undone. `spare` has room for a row. */
static uint32_t row_unexplained(const struct image pair[2], struct change change, int y, uint8_t *spare)
{
    bool flipped = change.kind == CHANGE_FLIPPED || change.kind == CHANGE_TURNED;
    int from = flipped ? pair->height - 1 - y : y - change.down, width = pair->width - abs(change.right);
    if (from < 0 || from >= pair->height)
        return 0;
    const uint8_t *source = image_at(&pair[0], MAX(-change.right, 0), from);
    if (change.kind == CHANGE_MIRRORED || change.kind == CHANGE_TURNED) {
        for (size_t x = 0; x < (size_t)width; x++)
            memcpy(spare + x * 4, source + ((size_t)width - 1 - x) * 4, 4);
        source = spare;
    } else if (change.kind == CHANGE_SWAPPED) {
        for (size_t i = 0; i < (size_t)width * 4; i += 4)
            memcpy(spare + i, (uint8_t[]){source[i + 2], source[i + 1], source[i], source[i + 3]}, 4);
        source = spare;
    }
    return sum_excess(source, image_at(&pair[1], MAX(change.right, 0), y), (size_t)width);
}

/* Over every step-th row. It stops once the sum is past `enough`. */
static uint64_t unexplained(const struct image pair[2], struct change change, int step, uint64_t enough)
{
    uint8_t *spare = memory_resize(NULL, (size_t)pair->width, 4);
    uint64_t sum = 0;
    for (int y = step / 2; y < pair->height && sum <= enough; y += step)
        sum += row_unexplained(pair, change, y, spare);
    free(spare);
    return sum;
}

/* The change that leaves least of the difference, if that is little enough. With a step past 1, a sample of the rows
 * is tried first. */
static struct change best_of(const struct image pair[2], const struct change *changes, size_t count, int step)
{
    struct change best = {CHANGE_UNCLEAR};
    uint64_t sampled = step > 1 ? unexplained(pair, best, step, UINT64_MAX) : 0, least = UINT64_MAX;
    for (size_t i = 0; i < count; i++) {
        if (step > 1 && unexplained(pair, changes[i], step, sampled / 2) > sampled / 2)
            continue;
        if (least == UINT64_MAX)
            least = (unexplained(pair, best, 1, UINT64_MAX) + UNEXPLAINED - 1) / UNEXPLAINED;
        uint64_t left = unexplained(pair, changes[i], 1, least);
        if (left < least) {
            least = left;
            best = changes[i];
        }
    }
    return best;
}

/* Whether the difference lies mostly within the border that a shift leaves out, where any shift would explain it. */
static bool only_at_border(const struct image pair[2], struct change shift)
{
    int left = abs(shift.right), top = abs(shift.down);
    uint64_t inside = 0;
    for (int y = top; y < pair->height - top; y++)
        inside +=
            sum_excess(image_at(&pair[0], left, y), image_at(&pair[1], left, y), (size_t)(pair->width - 2 * left));
    return 2 * inside < unexplained(pair, (struct change){CHANGE_UNCLEAR}, 1, UINT64_MAX);
}

static struct change find_shift(const struct image pair[2], int largest, int step)
{
    struct change shifts[(2 * LARGEST_SHIFT + 1) * (2 * LARGEST_SHIFT + 1)];
    size_t count = 0;
    /* The shortest come first, since stripes fit many. */
    for (int length = 1; length <= 2 * largest; length++)
        for (int down = -largest; down <= largest; down++)
            for (int right = -largest; right <= largest; right++)
                if (abs(right) + abs(down) == length && 2 * abs(right) < pair->width && 2 * abs(down) < pair->height)
                    shifts[count++] = (struct change){CHANGE_SHIFTED, right, down};
    struct change best = best_of(pair, shifts, count, step);
    return best.kind == CHANGE_SHIFTED && only_at_border(pair, best) ? (struct change){CHANGE_UNCLEAR} : best;
}

struct change change_find_shift(const struct image pair[2])
{
    return find_shift(pair, 1, 1);
}

static bool only_alpha(const struct image straight[2], const uint8_t *marks)
{
    uint64_t colour = 0, alpha = 0;
    for (size_t i = 0; !(straight[0].opaque && straight[1].opaque) && i < image_area(straight); i++) {
        if (marks[i] == MARK_SAME || marks[i] == MARK_IGNORED)
            continue;
        const uint8_t *a = straight[0].pixels + i * 4, *b = straight[1].pixels + i * 4;
        colour += pixel_excess(pixel_delta(a, (uint8_t[]){b[0], b[1], b[2], a[3]}));
        alpha += (uint64_t)abs(a[3] - b[3]);
    }
    return colour * UNEXPLAINED * UNEXPLAINED < alpha;
}

/* Sums over the pixels. */
struct totals {
    int64_t drawn;                 /* pixels that are not the backdrop, which is the first pixel's colour */
    int64_t deltas, squares;       /* the pixels' deltas, and the same squared */
    int64_t level[3], rise[3];     /* of the changed pixels */
    int64_t moved;                 /* how far the colours moved, either way */
    int64_t slope, slope_change;   /* steps from pixel to pixel in both images, and how far they differ */
    int64_t sharpness[2];          /* each image's steps, squared */
    int64_t excess, outside_of[2]; /* deltas past rounding, and how far they leave that image's 3x3 range */
};

static int outside_range(const struct image *image, int x, int y, const uint8_t *pixel)
{
    struct pixel_range range = pixel_range(image, x, y);
    uint8_t held[4];
    for (int c = 0; c < 4; c++)
        held[c] = pixel[c] < range.low[c] ? range.low[c] : MIN(pixel[c], range.high[c]);
    return pixel_excess(pixel_delta(pixel, held));
}

static void add_steps(struct totals *totals, const struct image pair[2], int x, int y)
{
    for (int axis = 0; axis < 2; axis++) {
        int next_x = pixel_mirror(x + axis, pair->width), next_y = pixel_mirror(y + 1 - axis, pair->height);
        for (int c = 0; c < 3; c++) {
            int64_t a = image_at(&pair[0], next_x, next_y)[c] - image_at(&pair[0], x, y)[c];
            int64_t b = image_at(&pair[1], next_x, next_y)[c] - image_at(&pair[1], x, y)[c];
            totals->slope += llabs(a) + llabs(b);
            totals->slope_change += llabs(a - b);
            totals->sharpness[0] += a * a;
            totals->sharpness[1] += b * b;
        }
    }
}

static void add_pixel(struct totals *totals, const struct image pair[2], int x, int y)
{
    const uint8_t *a = image_at(&pair[0], x, y), *b = image_at(&pair[1], x, y);
    uint8_t delta = pixel_delta(a, b);
    totals->drawn += delta || memcmp(a, pair[0].pixels, 4) != 0;
    add_steps(totals, pair, x, y);
    if (!delta)
        return;
    totals->deltas += delta;
    totals->squares += (int64_t)delta * delta;
    for (int c = 0; c < 3; c++) {
        totals->level[c] += a[c] + b[c];
        totals->rise[c] += b[c] - a[c];
        totals->moved += abs(b[c] - a[c]);
    }
    if (!pixel_excess(delta))
        return;
    totals->excess += pixel_excess(delta);
    totals->outside_of[0] += outside_range(&pair[0], x, y, b);
    totals->outside_of[1] += outside_range(&pair[1], x, y, a);
}

/* Most of what is drawn moved one way, in every colour that it has, and its edges stayed where they were. */
static enum change_kind find_brightness(const struct totals *s)
{
    double rise = (double)(s->rise[0] + s->rise[1] + s->rise[2]);
    double level = (double)(s->level[0] + s->level[1] + s->level[2]), moved = (double)s->moved;
    /* The number of pixels that changed, if all did so equally; fewer if the change is mostly in one place. */
    double spread = (double)s->deltas * (double)s->deltas / (double)(s->squares + 1);
    bool clear = 2 * spread > (double)s->drawn && (moved - (rise < 0 ? -rise : rise)) * UNEXPLAINED < moved &&
                 3 * s->slope_change <= s->slope;
    for (int c = 0; clear && c < 3; c++)
        clear = 2 * (double)s->rise[c] / rise >= (double)s->level[c] / level;
    return !clear ? CHANGE_UNCLEAR : rise > 0 ? CHANGE_BRIGHTER : CHANGE_DARKER;
}

/* One image is softer, its pixels are blends of the other's, and shapes neither grew nor shrank. */
static enum change_kind find_antialiasing(const struct totals *s)
{
    int hard = s->sharpness[1] > s->sharpness[0];
    bool clear = s->sharpness[1 - hard] < s->sharpness[hard] - s->sharpness[hard] / UNEXPLAINED &&
                 s->outside_of[hard] * UNEXPLAINED < s->excess && 2 * s->outside_of[1 - hard] < s->excess &&
                 2 * llabs(s->rise[0] + s->rise[1] + s->rise[2]) < s->moved;
    return !clear ? CHANGE_UNCLEAR : hard ? CHANGE_HARDER : CHANGE_SOFTER;
}

/* Over every step-th row, and a larger share of the columns. */
static enum change_kind find_by_totals(const struct image pair[2], const uint8_t *marks, int step)
{
    struct totals totals = {0};
    for (int y = step / 2; y < pair->height; y += step)
        for (int x = 0; x < pair->width; x += step / 8 | 1)
            if (marks[(size_t)y * (size_t)pair->width + (size_t)x] != MARK_IGNORED)
                add_pixel(&totals, pair, x, y);
    enum change_kind kind = find_brightness(&totals);
    return kind == CHANGE_UNCLEAR ? find_antialiasing(&totals) : kind;
}

struct change change_find(const struct image pair[2], const struct image straight[2], const uint8_t *marks)
{
    static const struct change moves[] = {{CHANGE_SWAPPED}, {CHANGE_FLIPPED}, {CHANGE_MIRRORED}, {CHANGE_TURNED}};
    int step = sampling_step(pair);
    struct change change = find_shift(pair, LARGEST_SHIFT, step);
    if (change.kind == CHANGE_UNCLEAR)
        change = best_of(pair, moves, COUNT_OF(moves), step);
    if (change.kind != CHANGE_UNCLEAR)
        return change;
    if (only_alpha(straight, marks))
        return (struct change){CHANGE_ALPHA};
    change.kind = find_by_totals(pair, marks, step);
    if (change.kind != CHANGE_UNCLEAR && step > 1)
        change.kind = find_by_totals(pair, marks, 1);
    return change;
}

const char *change_name(struct change change)
{
    return kinds[change.kind].name;
}

static void describe_distance(int pixels, const char *forwards, const char *backwards, struct buffer *out)
{
    if (pixels)
        buffer_printf(out, " %d pixel%s %s", abs(pixels), text_plural((size_t)abs(pixels)),
                      pixels > 0 ? forwards : backwards);
}

void change_describe(struct change change, struct buffer *out)
{
    buffer_puts(out, kinds[change.kind].words);
    describe_distance(change.right, "right", "left", out);
    if (change.right && change.down)
        buffer_puts(out, " and");
    describe_distance(change.down, "down", "up", out);
}

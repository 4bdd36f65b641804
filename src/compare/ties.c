/* A sample that lies on a boundary may fall on either side of it: a polygon's or a point's edge, a line's diamond, or
 * the border of two texels under nearest sampling. A hard edge or a thin line then lies one pixel over. */
#include <string.h>

#include "base/memory.h"
#include "base/system/vector.h"
#include "compare/checks.h"

enum {
    STRAIGHT_RUN = 8, /* pixels; an edge that slopes by more than 7 degrees has no run so long */
    REACH = 2,        /* how far the tests look from a pixel */
    SPAN = 2 * REACH + 1,
};

/* How far two colours may differ and count as the same side of an edge of this height. Each side may be shaded. */
static inline uint8_t slack_for(uint8_t delta)
{
    uint8_t shading = MAX(delta / 8, PIXEL_ROUNDING), third = delta / 3;
    return MIN(shading, third);
}

/* Both images' pixels along a line through the one in question, which is at index 0. */
struct profile {
    const uint8_t *const *a, *const *b;
    uint8_t slack;
};

static bool alike(const struct profile *profile, const uint8_t *first, const uint8_t *second)
{
    return pixel_delta(first, second) <= profile->slack;
}

/* XXYYY against XXXYY. An edge with a blended pixel is no such step: one sample cannot move it by a whole pixel. Nor
 * is a thin line that got wider. */
static bool step_moved(const struct profile *p)
{
    return alike(p, p->b[0], p->a[1]) && alike(p, p->a[0], p->b[-1]) && alike(p, p->a[1], p->b[1]) &&
           alike(p, p->a[-1], p->b[-1]) && alike(p, p->a[1], p->a[2]) && alike(p, p->b[-1], p->b[-2]);
}

/* XYXX against XXYX. The line has to be in both images. */
static bool line_moved(const struct profile *p)
{
    return alike(p, p->b[0], p->a[1]) && alike(p, p->a[0], p->b[1]) && alike(p, p->a[-1], p->b[-1]) &&
           alike(p, p->a[2], p->b[2]) &&
           ((alike(p, p->a[-1], p->a[0]) && alike(p, p->b[2], p->b[1])) ||
            (alike(p, p->b[-1], p->b[0]) && alike(p, p->a[2], p->a[1])));
}

/* The diagonals are for corners. */
static const int directions[8][2] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {-1, -1}, {1, -1}, {-1, 1}};

static bool is_tie(const struct image pair[2], const uint8_t *deltas, int x, int y)
{
    size_t columns[SPAN], rows[SPAN];
    for (int i = 0; i < SPAN; i++) {
        columns[i] = (size_t)pixel_mirror(x + i - REACH, pair->width);
        rows[i] = (size_t)pixel_mirror(y + i - REACH, pair->height) * (size_t)pair->width;
    }
    const uint8_t *a[SPAN], *b[SPAN];
    struct profile profile = {a + REACH, b + REACH, slack_for(deltas[rows[REACH] + columns[REACH]])};
    for (size_t d = 0; d < COUNT_OF(directions); d++) {
        int dx = directions[d][0], dy = directions[d][1];
        if (deltas[rows[REACH - dy] + columns[REACH - dx]] > profile.slack)
            continue;
        for (int i = -REACH; i <= REACH; i++) {
            size_t at = (rows[REACH + i * dy] + columns[REACH + i * dx]) * 4;
            a[REACH + i] = pair[0].pixels + at;
            b[REACH + i] = pair[1].pixels + at;
        }
        if (step_moved(&profile) || (!(dx && dy) && line_moved(&profile)))
            return true;
    }
    return false;
}

/* Rules out most pixels cheaply: a tie has an unchanged pixel on either side of it, or of it and one neighbour. */
VECTORISED static void find_candidates(const uint8_t *const rows[SPAN], int width, uint8_t *restrict found)
{
    const uint8_t *top = rows[0], *above = rows[1], *row = rows[2], *below = rows[3], *bottom = rows[4];
    for (int x = 0; x < width; x++)
        found[x] = row[x] > PIXEL_ROUNDING;
    for (int x = REACH; x < width - REACH; x++) {
        uint8_t slack = slack_for(row[x]);
#define SAME(delta) ((delta) <= slack)
        found[x] &= (uint8_t)((SAME(row[x - 1]) & (SAME(row[x + 1]) | SAME(row[x + 2]))) |
                              (SAME(row[x + 1]) & SAME(row[x - 2])) |
                              (SAME(above[x]) & (SAME(below[x]) | SAME(bottom[x]))) | (SAME(below[x]) & SAME(top[x])) |
                              (SAME(above[x - 1]) & SAME(below[x + 1])) | (SAME(above[x + 1]) & SAME(below[x - 1])));
#undef SAME
    }
}

/* `tied` is the pixel's own flag, and the line that it lies on has `before` and `after` more of them. */
static bool in_straight_run(const uint8_t *tied, ptrdiff_t stride, int before, int after)
{
    int length = 1;
    for (int i = 1; i <= before && length < STRAIGHT_RUN && tied[-i * stride]; i++)
        length++;
    for (int i = 1; i <= after && length < STRAIGHT_RUN && tied[i * stride]; i++)
        length++;
    return length == STRAIGHT_RUN;
}

/* The first flag from `x` on that is set, or the width. */
static int next_set(const uint8_t *flags, int x, int width)
{
    const uint8_t *found = memchr(flags + x, 1, (size_t)(width - x));
    return found ? (int)(found - flags) : width;
}

struct ties ties_excuse(const struct image pair[2], uint8_t *deltas)
{
    int width = pair->width, height = pair->height;
    uint8_t *tied = memory_zeroed(image_area(pair), 1), *candidates = memory_zeroed((size_t)width, 1);
    bool *row_has_tie = memory_zeroed((size_t)height, sizeof *row_has_tie);
    for (int y = 0; y < height; y++) {
        const uint8_t *rows[SPAN];
        for (int i = 0; i < SPAN; i++)
            rows[i] = deltas + (size_t)pixel_mirror(y + i - REACH, height) * (size_t)width;
        find_candidates(rows, width, candidates);
        for (int x = 0; (x = next_set(candidates, x, width)) < width; x++)
            if (is_tie(pair, deltas, x, y))
                row_has_tie[y] = (tied[(size_t)y * (size_t)width + (size_t)x] = 1);
    }
    struct ties ties = {0};
    for (int y = 0; y < height; y++) {
        const uint8_t *flags = tied + (size_t)y * (size_t)width;
        uint8_t *row = deltas + (size_t)y * (size_t)width;
        for (int x = 0; row_has_tie[y] && (x = next_set(flags, x, width)) < width; x++) {
            bool straight =
                in_straight_run(flags + x, 1, x, width - 1 - x) || in_straight_run(flags + x, width, y, height - 1 - y);
            if (row[x] >= PIXEL_EDGE_CONTRAST)
                *(straight ? &ties.straight : &ties.scattered) += pixel_excess(row[x]);
            row[x] = 0;
        }
    }
    free(row_has_tie);
    free(candidates);
    free(tied);
    return ties;
}

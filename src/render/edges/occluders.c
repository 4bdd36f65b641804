#include "render/edges/occluders.h"

#include <stdlib.h>
#include <string.h>

#include "base/system/vector.h"

/* In pixels, how far in front of a point a triangle must be to hide it. Two parts that fit together have curved faces
 * that are divided differently, and so cut into each other. */
#define OWN_MARGIN 0.05F
#define OTHERS_MARGIN 0.5F

#define ROUNDING 2e-6F /* of a nearness */

/* In pixels. A point on a triangle's very side is not under it. */
#define INSET 0.02

static inline float least(float a, float b)
{
    return a < b ? a : b;
}

static inline float most(float a, float b)
{
    return a > b ? a : b;
}

/* A triangle's nearness, as a function of x and y from its first corner. */
struct slope {
    double area; /* twice it, with a sign */
    float x, y, low, high;
};

static struct slope slope_of(const struct screen_point *at)
{
    double ax = (double)at[1].x - at[0].x, ay = (double)at[1].y - at[0].y, an = (double)at[1].nearness - at[0].nearness,
           bx = (double)at[2].x - at[0].x, by = (double)at[2].y - at[0].y, bn = (double)at[2].nearness - at[0].nearness;
    double area = ax * by - bx * ay, scale = 1 / area;
    return (struct slope){area, (float)((an * by - bn * ay) * scale), (float)((bn * ax - an * bx) * scale),
                          least(least(at[0].nearness, at[1].nearness), at[2].nearness),
                          most(most(at[0].nearness, at[1].nearness), at[2].nearness)};
}

void occluders_begin(struct occluders *occluders, struct rect area)
{
    size_t pixels = (size_t)area.width * (size_t)area.height;
    if (pixels > occluders->capacity) {
        occluders_finish(occluders);
        occluders->numbers = memory_zeroed(pixels, sizeof *occluders->numbers);
        occluders->nearness = memory_zeroed(pixels, sizeof *occluders->nearness);
        occluders->capacity = pixels;
    } else {
        memset(occluders->numbers, 0, pixels * sizeof *occluders->numbers);
    }
    occluders->area = area;
    occluders->count = 0;
}

/* The first pixel whose centre is not before a coordinate. The guard band keeps those above the offset's negative. */
static inline int first_centre(double coordinate)
{
    enum { OFFSET = 1 << 22 };
    return OFFSET - (int)(OFFSET + 0.5 - coordinate);
}

static inline int clamped(int value, int low, int count)
{
    return value < low ? low : value > low + count ? low + count : value;
}

/* Returns whether the triangle is the nearest anywhere in it. */
VECTORISED static bool fill_span(struct occluders *occluders, int y, int left, int right, struct screen_point origin,
                                 const struct slope *slope)
{
    const struct rect area = occluders->area;
    const size_t start = (size_t)(y - area.y) * (size_t)area.width + (size_t)(left - area.x);
    uint32_t *restrict numbers = occluders->numbers + start, number = (uint32_t)occluders->count + 1, shows = 0;
    float *restrict nearness = occluders->nearness + start;
    const float row = origin.nearness + slope->y * ((float)y + 0.5F - origin.y), step = slope->x, low = slope->low,
                high = slope->high;
    for (int i = 0; i < right - left; i++) {
        float own = least(most(row + step * ((float)(left + i) + 0.5F - origin.x), low), high), old = nearness[i];
        uint32_t before = numbers[i], nearer = (before == 0) | (own > old);
        numbers[i] = nearer ? number : before;
        nearness[i] = nearer ? own : old;
        shows |= nearer;
    }
    return shows;
}

/* Two triangles get the same value for their common side, since its upper end comes first. */
static inline double crossing_x(const struct screen_point *upper, const struct screen_point *lower, double y)
{
    return upper->x + (y - upper->y) / ((double)lower->y - upper->y) * ((double)lower->x - upper->x);
}

void occluders_add(struct occluders *occluders, const struct occluder *triangle)
{
    const struct rect area = occluders->area;
    const struct screen_point *at = triangle->corners;
    int top = clamped(first_centre(least(least(at[0].y, at[1].y), at[2].y)), area.y, area.height),
        bottom = clamped(first_centre(most(most(at[0].y, at[1].y), at[2].y)), area.y, area.height);
    if (top == bottom || clamped(first_centre(least(least(at[0].x, at[1].x), at[2].x)), area.x, area.width) ==
                             clamped(first_centre(most(most(at[0].x, at[1].x), at[2].x)), area.x, area.width))
        return;
    const struct slope slope = slope_of(at);
    if (slope.area == 0)
        return;
    const struct screen_point *upper = &at[at[1].y < at[0].y], *lower = &at[!(at[1].y < at[0].y)], *middle = &at[2];
    if (middle->y < upper->y)
        middle = upper, upper = &at[2];
    else if (middle->y > lower->y)
        middle = lower, lower = &at[2];
    bool shows = false;
    for (int y = top; y < bottom; y++) {
        double centre = y + 0.5;
        int a = first_centre(crossing_x(upper, lower, centre)),
            b = first_centre(centre < middle->y ? crossing_x(upper, middle, centre)
                                                : crossing_x(middle, lower, centre));
        int left = clamped(a < b ? a : b, area.x, area.width), right = clamped(a < b ? b : a, area.x, area.width);
        shows |= left < right && fill_span(occluders, y, left, right, at[0], &slope);
    }
    if (shows)
        *ARRAY_PUSH(occluders->items, occluders->count) = *triangle;
}

static bool covers(const struct screen_point *at, double area, struct screen_point point)
{
    bool inside = true;
    for (int c = 0; inside && c < 3; c++) {
        double x = (double)at[(c + 1) % 3].x - at[c].x, y = (double)at[(c + 1) % 3].y - at[c].y;
        double side = x * ((double)point.y - at[c].y) - y * ((double)point.x - at[c].x);
        inside = (area > 0 ? side : -side) > INSET * (fabs(x) + fabs(y));
    }
    return inside;
}

/* A triangle near a point of a line. */
struct neighbour {
    const struct occluder *triangle;
    struct slope slope;
    float lead; /* how far its plane passes in front of the point, in margins */
};

/* Of the pixels about a point, those in a square of this side. Returns how many triangles they have. */
static int find_neighbours(const struct occluders *occluders, const struct line_point *point, int side,
                           struct neighbour *out, bool *bare)
{
    const struct rect area = occluders->area;
    const struct screen_point at = point->at;
    const uint32_t *first = occluders->numbers + (size_t)(first_centre(at.y) - side / 2 - area.y) * (size_t)area.width +
                            (first_centre(at.x) - side / 2 - area.x);
    int count = 0;
    for (int i = 0; i < side * side; i++) {
        uint32_t number = first[i / side * area.width + i % side];
        *bare |= !number;
        bool known = !number;
        for (int k = 0; k < count; k++)
            known |= out[k].triangle == &occluders->items[number - !!number];
        if (known)
            continue;
        const struct occluder *triangle = &occluders->items[number - 1];
        const struct screen_point origin = triangle->corners[0];
        const struct slope slope = slope_of(triangle->corners);
        float nearness = origin.nearness + slope.x * (at.x - origin.x) + slope.y * (at.y - origin.y);
        nearness = least(most(nearness, slope.low - 2 * point->pixel_depth), slope.high);
        float margin = (triangle->instance == point->instance ? OWN_MARGIN : OTHERS_MARGIN) * point->pixel_depth +
                       fabsf(at.nearness) * ROUNDING;
        out[count++] = (struct neighbour){triangle, slope, (nearness - at.nearness) / margin};
    }
    return count;
}

static bool is_covered(const struct neighbour *neighbours, int count, struct screen_point point)
{
    for (const struct neighbour *each = neighbours; each < neighbours + count; each++)
        if (each->lead > 1 && covers(each->triangle->corners, each->slope.area, point))
            return true;
    return false;
}

/* As where triangles overlap, or have a crack between them that no vertex joins. */
static bool is_amid_one_face(const struct neighbour *neighbours, int count, const struct line_point *point)
{
    const struct slope first = neighbours->slope;
    const float allowed = 0.05F * (point->pixel_depth + fabsf(first.x) + fabsf(first.y));
    bool flat = true;
    for (const struct neighbour *each = neighbours; each < neighbours + count; each++)
        flat &= each->triangle->instance == point->instance && fabsf(each->lead) <= 1 &&
                fabsf(each->slope.x - first.x) + fabsf(each->slope.y - first.y) <= allowed;
    return flat;
}

/* A triangle that covers the point settles it. Those that do not, since they are small or the point is on their side,
 * stand for the surface about it, which hides it only if all their planes pass in front. */
bool occluders_hide(const struct occluders *occluders, const struct line_point *point)
{
    enum { NEAR = 2, WIDE = 4 };
    struct neighbour neighbours[WIDE * WIDE];
    bool bare = false;
    int count = find_neighbours(occluders, point, NEAR, neighbours, &bare), in_front = 0;
    for (int i = 0; i < count; i++)
        in_front += neighbours[i].lead > 1;
    if (!in_front)
        return count && !bare && point->kind == LINE_BORDER && is_amid_one_face(neighbours, count, point);
    return (in_front == count && !bare) || point->kind == LINE_FACING_AWAY ||
           is_covered(neighbours, count, point->at) ||
           is_covered(neighbours, find_neighbours(occluders, point, WIDE, neighbours, &bare), point->at);
}

void occluders_finish(struct occluders *occluders)
{
    free(occluders->numbers);
    free(occluders->nearness);
    free(occluders->items);
    *occluders = (struct occluders){0};
}

/* Points and vectors in doubles, which hold a small part's shape at any distance from the origin. */
#pragma once

#include <math.h>
#include <stdbool.h>

struct point {
    double x, y, z;
};

static inline struct point point_add(struct point a, struct point b)
{
    return (struct point){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline struct point point_sub(struct point a, struct point b)
{
    return (struct point){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline struct point point_scale(struct point a, double factor)
{
    return (struct point){a.x * factor, a.y * factor, a.z * factor};
}

/* `from`, and so many steps. */
static inline struct point point_along(struct point from, struct point step, double count)
{
    return point_add(from, point_scale(step, count));
}

static inline struct point point_mix(struct point a, struct point b, double share_of_b)
{
    return point_along(a, point_sub(b, a), share_of_b);
}

static inline double point_dot(struct point a, struct point b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline struct point point_cross(struct point a, struct point b)
{
    return (struct point){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double point_length(struct point a)
{
    return sqrt(point_dot(a, a));
}

static inline double point_distance2(struct point a, struct point b)
{
    return point_dot(point_sub(a, b), point_sub(a, b));
}

/* Zero stays zero. */
static inline struct point point_unit(struct point a)
{
    double length = point_length(a);
    return length > 0 ? point_scale(a, 1 / length) : a;
}

static inline bool point_equal(struct point a, struct point b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

/* The largest of its coordinates, whatever the sign. */
static inline double point_magnitude(struct point a)
{
    double x = fabs(a.x), y = fabs(a.y), z = fabs(a.z), most = x > y ? x : y;
    return most > z ? most : z;
}

struct box {
    struct point low, high;
};

#define BOX_EMPTY ((struct box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

static inline void box_widen(struct box *box, struct point p)
{
    const struct point low = box->low, high = box->high;
    box->low = (struct point){p.x < low.x ? p.x : low.x, p.y < low.y ? p.y : low.y, p.z < low.z ? p.z : low.z};
    box->high = (struct point){p.x > high.x ? p.x : high.x, p.y > high.y ? p.y : high.y, p.z > high.z ? p.z : high.z};
}

static inline struct point box_size(struct box box)
{
    return point_sub(box.high, box.low);
}

static inline struct point box_centre(struct box box)
{
    return point_mix(box.low, box.high, 0.5);
}

static inline double box_diagonal(struct box box)
{
    return point_length(box_size(box));
}

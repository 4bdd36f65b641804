/* One number, keyed over time, as animation programs have it. */
#pragma once

#include <stddef.h>

enum curve_interpolation {
    CURVE_LINEAR,
    CURVE_STEP,      /* the key's value holds until the next key */
    CURVE_STEP_NEXT, /* the next key's value holds from just after this one */
    CURVE_BEZIER,
};

/* A Bezier segment's control point, as an offset from its key. One that lies outside the segment in time is drawn in,
 * along its slope. */
struct curve_handle {
    float time, value;
};

struct curve_key {
    double time; /* seconds; none is before the last key's */
    float value;
    enum curve_interpolation interpolation; /* from here to the next key */
    struct curve_handle in, out;
};

enum curve_extrapolation {
    CURVE_HOLD,
    CURVE_SLOPE,
    CURVE_REPEAT,
    CURVE_MIRROR,
    CURVE_REPEAT_RELATIVE, /* each cycle starts at the value where the last one ended */
};

struct curve_end {
    enum curve_extrapolation mode;
    double cycles; /* after this many, the value holds; 0 for no limit */
};

struct curve {
    const struct curve_key *keys;
    size_t key_count; /* at least 1 */
    struct curve_end before, after;
};

double curve_sample(const struct curve *curve, double time);

/* What contours enclose, however they touch, overlap or cross. */
#pragma once

#include "scene/section/contours.h"

/* Each pair is for its bottom and its top. */
struct trapezoid {
    float y[2], left[2], right[2];
};

struct trapezoids {
    struct trapezoid *items; /* the caller frees them */
    size_t count;
    bool cut_short; /* since it took too long */
};

/* A point is inside if the oriented contours wind about it, with one more turn for each unoriented shell that it is in
 * by the even-odd rule. */
struct trapezoids trapezoids_fill(const struct contours *contours);

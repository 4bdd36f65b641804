/* A change that moves the whole picture. Unlike the comparator's, this is found beside a fault too, and need not be by
 * whole pixels. */
#pragma once

#include "app/suite/change/pixels.h"

struct shift {
    struct spot by;  /* right and down */
    bool is_perfect; /* the samples match to the level */
    bool is_least;   /* the picture is the same along some line, as stripes are, so it may have moved along that too */
};

bool shift_find(const struct pixels *pixels, struct shift *shift);

/* In levels, how much of a pixel's change the shift leaves unexplained. */
int shift_residual(const struct pixels *pixels, const struct shift *shift, struct spot at);

/* How far two images may differ and still match. */
#pragma once

#include "image/image.h"

enum tolerance_mode {
    TOLERANCE_DRIFT,    /* what drivers differ by passes, and nothing else */
    TOLERANCE_EXACT,    /* every visible value is the same */
    TOLERANCE_LIMITS,   /* at most max_pixels differ by more than max_delta */
    TOLERANCE_ROUNDING, /* no pixel is more than one level off */
};

struct pixel_budget {
    double amount;
    bool percent;
};

struct rects {
    const struct rect *items;
    size_t count;
};

struct tolerance {
    enum tolerance_mode mode;
    double leniency; /* multiplies every allowance for drift */
    int max_delta;
    struct pixel_budget max_pixels;
    struct rects ignore;
    const char *mask; /* optional: an image's path. It counts once mask_apply has added it to `ignore`. */
};

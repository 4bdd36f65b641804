/* Whether two images show the same thing. Colours count as premultiplied, so what cannot be seen cannot differ. */
#pragma once

#include "base/buffer.h"
#include "compare/change.h"
#include "compare/mark.h"
#include "compare/tolerance.h"

struct comparison {
    bool match, same_size;
    int sizes[2][2];    /* expected and actual; width and height */
    double score;       /* the share of the limit that was used: up to 1 matches. Infinite if the limit is 0. */
    const char *reason; /* the check that came nearest to its limit */
    size_t area;        /* pixels compared */
    size_t differing;   /* those that differ at all */
    size_t counted;     /* those past max_delta */
    size_t not_finite;  /* those where only one image has a NaN or an infinity */
    int max_delta;      /* levels */
    double psnr;        /* decibels; infinite for equal images */
    struct rect worst;
    struct change change; /* what a mismatch looks like */
    struct tolerance tolerance;
    uint8_t *marks; /* an enum mark for each pixel; NULL if the sizes differ or the images are equal */
};

/* comparison_finish is due afterwards. */
void compare_images(const struct image *expected, const struct image *actual, const struct tolerance *tolerance,
                    struct comparison *out);
void comparison_finish(struct comparison *comparison);

/* One line, with no verdict in front. */
void comparison_describe(const struct comparison *comparison, struct buffer *out);

/* Finding NaN and infinity. */
#pragma once

#include "image/image.h"

/* A zeroed tally is empty and ready. */
struct finite_tally {
    size_t seen, count; /* of pixels or numbers */
    size_t first;       /* in the order seen */
    float value;        /* there */
};

/* `each` is the number of floats in a pixel, or 1. */
void finite_count(struct finite_tally *tally, const float *values, size_t count, size_t each);

/* Warns if there is any. `width` is that of the picture, or 0 for a buffer. */
void finite_warn(const struct finite_tally *tally, const char *what, int width, struct place place, const char *hint,
                 struct warnings *warnings);

/* Makes such pixels of a float image magenta and cyan. */
void finite_paint(struct image *image);

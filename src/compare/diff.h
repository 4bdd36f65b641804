/* Pictures of a comparison. */
#pragma once

#include "compare/compare.h"

/* A faded copy of the expected image, with faults in red, tolerated differences in blue, and ignored areas in yellow.
 * Where the sizes differ, what only one image covers is a fault. */
bool diff_draw(const struct image *expected, const struct comparison *comparison, struct image *out, struct error *err);

/* Shrinks such a picture by a whole factor, and loses no difference. */
bool diff_shrink(const struct image *diff, int step, struct image *out, struct error *err);

/* The expected, actual and diff pictures, of 8 bits, side by side over a chequerboard, shrunk if they are large. Empty
 * ones are left out. The areas get boxes on the actual one. */
bool diff_combine(const struct image images[3], const struct rect *areas, size_t count, struct image *out,
                  struct error *err);

/* Images of 16 bits or floats as the 8-bit levels that verdicts and diff pictures work in. docs/comparison.md states
 * the rules. */
#pragma once

#include "image/image.h"

/* Makes a premultiplied pair from two images of one size. Values that differ at all are at least a level apart. With
 * `fit`, the levels of 16-bit greys, such as depths, span only the values that the pair has. */
void levels_of_pair(const struct image *expected, const struct image *actual, bool fit, struct image out[2]);

/* Whether a pixel has a NaN or an infinity that the other image lacks. */
bool levels_differ_in_kind(const struct image *expected, const struct image *actual, int x, int y);

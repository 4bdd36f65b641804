/* Which values of 16 bits or floats are shown as black and as white. app/suite/page/values.js shows them alike. */
#pragma once

#include "image/image.h"

/* The one scale on which the values of two images are read. */
enum range_scale {
    RANGE_LEVELS,  /* neither has floats; a full level is 1 */
    RANGE_LIGHT,   /* linear light, shown by sRGB's curve; levels are decoded by it */
    RANGE_NUMBERS, /* shown in proportion; a level counts as 1 */
};

struct range {
    enum range_scale scale;
    double low, high;   /* low is below high */
    double least, most; /* of the finite values. Least is above most if there are none. */
    bool coloured;      /* or else both are grey */
};

/* Whether either has more than 8 bits. Here and below, either may be empty. */
bool range_applies(const struct image images[2]);

/* Fits the values, less a depth picture's background and a few that lie far out, unless those are what changed. */
struct range range_fit(const struct image images[2], bool of_ids);

/* Widens a range to take in another. */
void range_join(struct range *range, const struct range *other);

/* An 8-bit copy to look at, with NaN in magenta, infinity in cyan, and negative infinity in orange. */
struct image range_show(const struct image *image, const struct range *range);

/* The same, in the range that fits it alone. */
struct image range_show_alone(const struct image *image);

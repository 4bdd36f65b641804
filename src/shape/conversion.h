/* What may lie between two files of one part: another up axis, another unit, or a move. */
#pragma once

#include "shape/shape.h"

/* It turns, scales, and then moves. */
struct conversion {
    enum axis from, to; /* the up axes; equal for no turn */
    double scale;
    struct point shift;
};

#define CONVERSION_NONE ((struct conversion){.scale = 1})

struct point conversion_apply(const struct conversion *conversion, struct point point);
struct box conversion_apply_box(const struct conversion *conversion, struct box box);

/* Gives a shape with other points, which the caller frees. Its other lists are still the given one's. */
struct shape conversion_apply_shape(const struct conversion *conversion, const struct shape *shape);

enum { CONVERSION_MOST_GUESSES = 4 };

/* Lists the conversions that take the second box to the first, to within a distance. Returns how many there are. */
size_t conversion_guess(struct box first, struct box second, double within,
                        struct conversion out[CONVERSION_MOST_GUESSES]);

/* The units of two files, if that scale converts the second to the first. False if it is no known pair. */
bool conversion_name_units(double scale, const char *names[2]);

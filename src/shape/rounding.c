#include "shape/rounding.h"

#include <float.h>

/* Dimensions that a designer typed also lie on a grid, but they end in few different digits. */
enum { FEWEST_LAST_DIGITS = 4 };

/* Whether each coordinate of at least this size is a whole number of steps. It gives a bit for each last digit of
 * any that is. */
static bool lie_on_grid(const struct point *points, size_t count, double least, double step, unsigned *digits)
{
    for (size_t i = 0; i < count; i++) {
        const double values[] = {points[i].x, points[i].y, points[i].z};
        for (int c = 0; c < 3; c++) {
            double steps = fabs(values[c]) / step, whole = rint(steps);
            if (fabs(steps - whole) <= steps * FLT_EPSILON)
                *digits |= 1U << (unsigned long)whole % 10;
            else if (fabs(values[c]) >= least)
                return false;
        }
    }
    return true;
}

/* Only the largest coordinates count, since a writer that keeps significant digits gives the others more decimals. */
double rounding_find(const struct point *points, size_t count, struct box box)
{
    static const double steps[] = {1e-3, 1e-4, 1e-5, 1e-6, 1e-7};
    double largest = fmax(point_magnitude(box.low), point_magnitude(box.high)), least = 1e-7;
    while (least * 10 < largest * 0.99)
        least *= 10;
    for (size_t i = 0; i < sizeof steps / sizeof *steps && steps[i] > 4 * FLT_EPSILON * largest; i++) {
        unsigned digits = 0;
        if (lie_on_grid(points, count, least, steps[i], &digits))
            return __builtin_popcount(digits) >= FEWEST_LAST_DIGITS ? steps[i] * sqrt(3) / 2 : 0;
    }
    return 0;
}

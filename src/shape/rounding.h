/* How far the printing of coordinates has moved them. */
#pragma once

#include <stddef.h>

#include "shape/point.h"

/* For points that show that they were printed with three to seven decimals: how far that can move one. Otherwise 0. */
double rounding_find(const struct point *points, size_t count, struct box box);

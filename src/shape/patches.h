/* Flat faces that two shapes both have, though in other triangles. Long thin ones cross so often that cutting them
 * along each other would take time as the square of their number. */
#pragma once

#include "shape/shape.h"

/* Adds their triangles to those that are shared. Each lies within `distance` of the other shape. */
void patches_share(const struct shape shapes[2], bool *shared[2], double distance);

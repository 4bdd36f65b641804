/* How a shape's triangles join, and what they enclose. */
#pragma once

#include "shape/shape.h"

/* Fills in its neighbours and its volume. Cracks up to this width, as at a T-junction, leave it closed. */
void topology_find(struct shape *shape, double crack);

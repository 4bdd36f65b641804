/* Next-event estimation: the light that comes to a vertex straight from each kind of source. Each branch weighs it
 * against its own samples. */
#pragma once

#include "render/trace/paths/vertex.h"

/* Takes two numbers below 1 for the environment, and makes the others that it needs. */
void gather_light(const struct vertex *vertex, float u, float v);

/* Follows a sample's path to its ends. */
#pragma once

#include "render/trace/paths/sample.h"

/* Adds what it finds to the sample's estimate. `seed` is its pixel's. */
void integrator_trace(const struct sample *sample, uint32_t seed);

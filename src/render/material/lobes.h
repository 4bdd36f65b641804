/* The parts of the material that only some have. Each is a macro, some uniforms and a shader file. */
#pragma once

#include "render/material/maps.h"

/* Adds those that the material uses, and returns the maps that they read. An uber shader that has any gets all
 * the common ones, with values that change nothing. */
struct wanted_maps lobes_add(struct effect *effect, const struct material_use *use);

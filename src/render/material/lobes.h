/* The parts of the material that only some have. Each is a macro, some uniforms and a shader file. */
#pragma once

#include "render/material/maps.h"

/* Adds those that the material uses, and returns a MAP_BIT for each map that they read. */
struct wanted_maps lobes_add(struct effect *effect, const struct material_use *use);

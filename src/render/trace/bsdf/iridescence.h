/* KHR_materials_iridescence: interference in a thin film, as iridescence.glsl has it. */
#pragma once

#include "base/system/simd.h"

/* The reflectance of a film, `thickness` nanometres thick, over a base that has `f0`. */
float4 iridescence_reflectance(float4 f0, float cosine, float ior, float thickness);

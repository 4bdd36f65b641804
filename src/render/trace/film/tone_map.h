/* From light to the colours of a display, as tone_map.glsl has it. Both sides are linear. */
#pragma once

#include "base/system/simd.h"
#include "scene/settings/view.h"

float4 tone_map(enum tone_map kind, float4 light);

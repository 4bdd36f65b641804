/* Makes any program draw only a window of the picture. */
#pragma once

#include "base/graphics/drawing.h"
#include "glsl/parse/source.h"

/* Rewrites a whole stage, whose first line is its #version. It is for the fragment stage and the one just before. */
void window_rewrite(struct source *source, enum shader_stage stage, struct arena *arena);

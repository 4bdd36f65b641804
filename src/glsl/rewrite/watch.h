/* A program's texts, changed so that a run which reaches llvmpipe's cap on loops says so. What they compute stays the
 * same. */
#pragma once

#include "glsl/glsl.h"

#define GLSL_RENAMED "glshot_own_"

/* Fills `texts` for the stages that the program has. Such a run adds to the atomic counter at binding 0. Some of the
 * shader's own names get the prefix GLSL_RENAMED. */
void watch_loops(const struct glsl_program *program, const char *texts[STAGE_COUNT], struct arena *arena);

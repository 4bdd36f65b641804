/* Makes a shader behave as it may on another device, in one way at a time.
 *
 * A site is a place in the code that can do so. Each is off unless the uniform GLSL_INSTRUMENTATION has its number in
 * range, so one program serves to find which of them matter. */
#pragma once

#include "glsl/portable/desc.h"

/* Takes a whole stage, before WebGL's guarantees are added. One that has no sites is left as it is. */
void portable_rewrite(const struct portable_desc *desc, struct source *source);

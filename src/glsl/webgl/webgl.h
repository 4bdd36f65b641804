/* What WebGL does for every shader, done to the text so that it holds on every driver:
 * - a variable starts at zero each time that it is declared, and so does an `out` parameter;
 * - in ES, a global may start from a uniform;
 * - what spelling.h finds. */
#pragma once

#include "glsl/parse/source.h"
#include "glsl/parse/version.h"

/* Takes a whole stage. */
void webgl_emulate(struct source *source, struct version version, struct arena *arena);

/* A fragment shader's inputs, and what feeds them. */
#pragma once

#include "glsl/dialect.h"
#include "glsl/parse/outline.h"
#include "glsl/parse/source.h"
#include "glsl/request.h"

/* The driver reports this, and then the input's name, where a shader reads an input that nothing feeds. */
#define VARYING_UNFED "glshot_unfed_"

/* The macros that make default.vert fit the fragment shader, whose outline is of its preprocessed text. */
char *varying_connect(struct arena *arena, const struct outline *fragment, const struct glsl_names *bind,
                      const struct dialect *dialect);

/* Adds lines to a whole stage, so that reading an input which the text of the `earlier` stage lacks is an
 * error. Mesa would otherwise link desktop GLSL, and draw whatever was in memory. */
void varying_guard(struct source *source, const char *earlier, struct arena *arena);

/* Whether each input has an output of its name. */
bool varying_all_fed(const struct outline *vertex, const struct outline *fragment, struct arena *arena);

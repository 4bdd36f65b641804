/* The vertex shader that goes with a fragment shader that is named alone. Each returns NULL if there is none, and notes
 * in `inputs` what it looked for in vain. */
#pragma once

#include "base/files/inputs.h"

/* It has the same name, or `vertex`, `vert` or `vs` for the word that means fragment there or in its folder's name.
 * `inputs` may be NULL. */
const char *vertex_shader_find(const char *fragment, struct inputs *inputs, struct arena *arena);

/* That one, or else one that its folder's shaders share; but only if the two are plainly for one host. */
const char *vertex_shader_find_hosted(const char *fragment, struct inputs *inputs, struct arena *arena);

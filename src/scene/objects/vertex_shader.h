/* The vertex shader that goes with a bare fragment shader. */
#pragma once

#include "base/files/inputs.h"

/* It lies beside it, under the same name or with `vertex`, `vert` or `vs` for the word that means fragment. Returns
 * NULL if there is none. What is looked for in vain is noted in `inputs`, which may be NULL. */
const char *vertex_shader_find(const char *fragment, struct inputs *inputs, struct arena *arena);

/* For one that has none of its own: that which the shaders of its folder share, if the two are plainly for a host. */
const char *vertex_shader_find_shared(const char *fragment, struct inputs *inputs, struct arena *arena);

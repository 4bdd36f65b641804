/* The uniforms that a shader offers with `#pragma parameter NAME "Label" DEFAULT MIN MAX STEP`. */
#pragma once

#include "scene/packages/retroarch/config.h"

/* Makes each a default of the package, with the preset's value if it has one. Where several shaders offer one name,
 * the first counts for all. `text` is the file's, and `shader` has its includes. */
bool parameters_read(const struct config *config, const char *path, const char *text, const struct source *shader);

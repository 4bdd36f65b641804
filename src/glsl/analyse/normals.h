#pragma once

#include "glsl/dialect.h"

/* Whether a shader with these texts shades or displaces by a mesh's normals, and so shows little on a flat quad. */
bool normals_are_used(const struct dialect_text *text, const char *vertex, const char *fragment);

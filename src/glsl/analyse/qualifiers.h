/* What a shader says of its storage blocks and images, which no driver reports. */
#pragma once

#include "glsl/glsl.h"

/* A qualifier counts if every declaration of the name has it, written out or as a plain macro. An image that is
 * plainly only loaded, or only stored to, needs none. */
struct qualifiers {
    bool readonly, writeonly;
    enum pixel_format format; /* FORMAT_COUNT if none is found */
};

/* `storage` is the word that declares the name: "buffer" or "uniform". */
struct qualifiers qualifiers_find(const struct glsl_program *program, const char *storage, const char *name);

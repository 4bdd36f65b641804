/* The first step with a shader: comments out, #include files in, and each line's origin kept.
 *
 * Conditionals are left to the driver, which alone knows its own macros. So a missing file or a cycle under an #if
 * becomes an #error line, which counts only if its branch is taken. */
#pragma once

#include "base/files/inputs.h"
#include "glsl/parse/source.h"
#include "glsl/request.h"

enum { INCLUDE_MAX_DEPTH = 64, INCLUDE_MAX_LINES = 500000 };
#define INCLUDE_MAX_SIZE (16 * MEBIBYTE)

/* An #error line holds this, and then the index of its error. */
#define INCLUDE_DEFERRED "glshot_deferred_"

struct include_request {
    const char *paths[3]; /* read one after the other; any may be NULL */
    struct place place;   /* where they are named */
    struct glsl_names folders;
    struct inputs *inputs;
    struct arena *arena; /* owns the text of the lines */
    bool lenient;        /* an #include that fails is passed over */
};

bool include_expand(const struct include_request *request, struct source *source, struct error *err);

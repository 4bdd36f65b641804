/* What glsl/portable/portable.h learns of a program. */
#pragma once

#include "base/error.h"
#include "base/graphics/drawing.h"

/* A vec4: the first site that is on, the one after the last, which of the two other answers they give, and 1. */
#define GLSL_INSTRUMENTATION "glshot_instrumentation"

/* Its texts last as long as the program. */
struct portable_note {
    struct place place;
    const char *code; /* optional: the line */
    const char *message, *hint;
};

struct portable_notes {
    struct portable_note *items;
    size_t count;
};

/* Of a program. A zeroed one is empty and ready, and the arena owns its lists. */
struct portable_facts {
    struct portable_notes sites;   /* by number */
    struct portable_notes invalid; /* what is not valid ES; with WAY_TEXT */
    struct portable_notes needs;   /* what needs more than ES 3.0; likewise */
    struct portable_note unread;   /* it has a message if a stage could not be followed */
    struct {
        struct portable_uniform {
            struct portable_note declaration; /* its message is the name */
            enum shader_stage stage;
            int precision;
        } * items;
        size_t count;
    } uniforms; /* those that a stage uses, but for members of blocks; likewise */
};

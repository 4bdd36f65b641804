/* A stage's code as the compiler will see it, as far as its own text decides. */
#pragma once

#include "base/memory.h"

struct preprocessed {
    /* No directives, and no macros. Each token is on its own line, or on that of the macro that made it. Every branch
     * that only the driver can judge is there. */
    const char *text;
    bool exact; /* false if it uses a macro that such a branch decides, or if some were left for their size */
};

struct preprocessed preprocess(const char *text, struct arena *arena);

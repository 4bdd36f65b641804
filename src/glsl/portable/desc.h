/* One stage that is to be tried in its request's way. */
#pragma once

#include "glsl/dialect.h"
#include "glsl/parse/source.h"
#include "glsl/portable/facts.h"

struct portable_desc {
    const struct glsl_request *request;
    enum shader_stage stage;
    bool own; /* the whole program is glshot's */
    struct source_line version;
    const struct dialect *dialect;
    const struct outline *outline; /* of the fragment stage, with every branch */
    struct arena *arena;           /* the program's */
    struct portable_facts *portable;
};

/* Puts glshot's own lines around one stage of a user's shader. */
#pragma once

#include "glsl/dialect.h"
#include "glsl/parse/source.h"
#include "glsl/portable/facts.h"
#include "glsl/request.h"

struct assembly {
    const struct glsl_request *request;
    enum shader_stage stage;
    struct source_line version;
    const struct dialect *dialect;
    const struct outline *outline; /* of the fragment stage, with every branch */
    const char *earlier;           /* the finished text of the stage before */
    struct arena *arena;
    struct portable_facts *portable;
};

/* Outlines the branches of a stage that the request's macros leave possible. Returns their text, in the arena. */
const char *assemble_outline(const struct glsl_request *request, const struct source *source, struct outline *outline,
                             struct arena *arena);

/* Whether the stage is one of glshot's own, which need no emulation of WebGL. */
bool assemble_is_own(const struct glsl_request *request, enum shader_stage stage);

void assemble_stage(const struct assembly *assembly, struct source *source);

/* A stage's own text after the request's macros, preprocessed. `version` is a #version line. */
const char *assemble_preprocess(const struct glsl_request *request, const struct source *source, const char *version,
                                struct arena *arena);

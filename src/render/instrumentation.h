/* Other ways to draw a request, which show what its shaders do. A zeroed instrumentation is the picture itself. */
#pragma once

#include "glsl/request.h"

enum instrumentation_values {
    VALUES_SHOWN,
    VALUES_UNROUNDED, /* the colour is in floats, whatever the format that it is meant for */
    VALUES_WRITTEN,   /* and an object's own shader is not blended, unless the object asks for a sum or the like */
};

enum { INSTRUMENTATION_ANSWERS = 2, INSTRUMENTATION_STAND_INS = 2 };

struct instrumentation {
    enum instrumentation_values values;

    /* With a way, the samplers that a bare shader leaves to its user get a picture. See glsl/portable/portable.h. */
    enum glsl_way way;
    bool own_shaders;     /* glshot's are tried too */
    struct digest shader; /* the one whose sites are on; zeroed for all */
    size_t first, end;    /* of those sites */
    int answer;
    int stand_ins; /* from 1, which values take the place of zero in the uniforms that nothing sets */
};

static inline bool instrumentation_equal(const struct instrumentation *a, const struct instrumentation *b)
{
    return a->values == b->values && a->way == b->way && a->own_shaders == b->own_shaders &&
           digest_equal(a->shader, b->shader) && a->first == b->first && a->end == b->end && a->answer == b->answer &&
           a->stand_ins == b->stand_ins;
}

/* An object with settings applied to it. */
#pragma once

#include "glsl/dialect.h"
#include "scene/objects/moment.h"

struct setup_object {
    const struct object *object;
    struct view view;              /* every setting, with the object's own among them */
    struct moment moment;          /* at time 0 */
    int variant;                   /* the index of one of its model's, or -1 */
    const struct dialect *dialect; /* of its own shader; optional */
    const struct object *whole;    /* before any of its parts were left out */
    const struct model *uncut;     /* optional: what a camera is fitted to, since what a section leaves of it changes */
    bool unframed;                 /* a fitted camera need not hold it */
    bool for_glslviewer;           /* its shader gets that program's uniforms */
};

struct setup_objects {
    const struct setup_object *items;
    size_t count;
};

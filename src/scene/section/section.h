/* The setting `section`, applied to a list of objects. */
#pragma once

#include "scene/objects/moment.h"

struct section_target {
    const struct object *object; /* it is replaced by a copy with what is left */
    struct moment moment;        /* at time 0 */
    const struct view *view;     /* with its section */
    bool shared;                 /* all such have one plane, in the scene's coordinates */
};

/* Refuses objects that cannot be cut, and planes that miss. `path` is the scene's. */
bool section_apply(struct section_target *targets, size_t count, double time, const char *path,
                   struct warnings *warnings, struct arena *arena, struct error *err);

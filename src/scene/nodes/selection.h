/* The settings `hide` and `isolate`. */
#pragma once

#include "scene/setup.h"

/* A copy of the object whose model has only the parts that the view chooses, which may be none; or the object itself,
 * if that is all of them. */
const struct object *selection_apply(const struct scene *scene, const struct object *object, const struct view *view,
                                     struct arena *arena);

/* Refuses a pattern that matches in none of the objects that it is given for, and a picture with nothing left. An
 * optional pattern gets a warning, and goes in the setup's `unmatched`. */
bool selection_check(struct setup *setup, struct error *err);

/* Adds the warnings from loading, but for those of missing textures that only hidden parts would have had. */
void selection_add_warnings(const struct setup *setup, const struct warnings *loading, struct warnings *out);

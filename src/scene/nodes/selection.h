/* The settings `hide` and `isolate`. */
#pragma once

#include "scene/scene.h"

/* A copy of the object whose model has only the parts that the view chooses, which may be none; or the object itself,
 * if that is all of them. */
const struct object *selection_apply(const struct scene *scene, const struct object *object, const struct view *view,
                                     struct arena *arena);

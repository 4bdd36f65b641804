/* The face that closes a solid where a plane has cut it. */
#pragma once

#include "model/model.h"
#include "scene/section/contours.h"

/* NULL if the contours have no area. `*intricate` is set if it would take too long to fill them rightly. */
const struct surface *cap_make(const struct contours *contours, const struct section_plane *plane, vec3s colour,
                               bool *intricate, struct arena *arena);

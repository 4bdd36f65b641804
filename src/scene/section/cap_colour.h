/* A colour for caps that what is cut does not have. */
#pragma once

#include "scene/objects/object.h"

enum { CAP_COLOURS = 4 };

/* Zero it to start. For each choice, how much like the most similar surface it is. */
struct cap_colours {
    float likeness[CAP_COLOURS];
};

/* Maps' colours are not looked at. */
void cap_colours_avoid(struct cap_colours *colours, const struct object *object, const struct view *view);

/* Linear. */
vec3s cap_colours_choose(const struct cap_colours *colours);

/* A model's lights fade with the square of the distance. Formats whose lights fade otherwise have each made as bright
 * as the file says at the middle of the model. */
#pragma once

#include "model/model.h"

/* Each node's way to the model's space at rest, and a point amid the parts. */
struct layout {
    const mat4s *matrices;
    vec3s middle;
    float spread; /* how far the parts lie from that point */
};

/* It reads only the model's nodes and parts. */
struct layout layout_find(const struct model *model, struct arena *arena);

/* From a node to the middle, or for one among the parts, to those round it. */
double layout_distance(const struct layout *layout, int node);

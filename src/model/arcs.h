/* The curved faces that a surface with its own edges was meshed from, as its normals give them. */
#pragma once

#include "model/pose.h"

/* From the middle of the chord between two vertices to the middle of its arc, in the mesh's space. Zero for any other
 * kind of surface. */
vec3s arc_sagitta(const struct posed_part *part, uint32_t a, uint32_t b);

/* How much larger than its triangles' the bounding box of a model's exact faces is, along each of its own axes. */
vec3s arcs_extra_size(const struct model *model);

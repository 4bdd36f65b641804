/* Skinning that keeps volume at a twisted joint: Kavan et al., "Geometric Skinning with Approximate Dual Quaternion
 * Blending", 2008. */
#pragma once

#include "model/model.h"

/* `matrices` has each vertex's linear blend of the joints. This moves each towards the blend of dual quaternions, by
 * the surface's share for it. */
void dual_quaternion_blend(const struct surface *surface, const mat4s *joints, size_t joint_count, mat4s *matrices);

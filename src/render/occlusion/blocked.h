/* How much of the sphere of directions each surfel cannot see. The surfels are splatted into a depth map along each of
 * many axes, and each map answers for both directions of its axis. */
#pragma once

#include "render/occlusion/surfels.h"

/* Directions fall into twelve bins, about the corners of an icosahedron. occlusion_bins.glsl lists the same. */
enum { BLOCKED_BINS = 12 };

struct blocked {
    float share;              /* of the hemisphere, by the cosine */
    float bins[BLOCKED_BINS]; /* the same for what lies above the surface of each */
};

/* Returns two for each surfel, which the caller frees: for the side that its normal is on, and for the other. */
struct blocked *blocked_find(const struct surfels *surfels, const struct grid *grid);

/* Catmull and Clark's subdivision surfaces, with the semi-sharp creases of DeRose, Kass and Truong, "Subdivision
 * Surfaces in Character Animation", 1998. */
#pragma once

#include "import/corners.h"

/* Polygons of three corners or more. A sharpness is the number of levels for which a crease stays sharp. */
struct cage {
    const double *coordinates;
    size_t point_count;
    struct corners corners;
    const uint32_t *starts; /* the first corner of each polygon, and then the number of corners */
    size_t polygon_count;
    const float *edge_sharpness;  /* optional: of the edge from each corner to the next */
    const float *point_sharpness; /* optional */
    const uint32_t *origins;      /* set by cage_subdivide: for each polygon, the one that it was at first */
    enum { BORDER_SMOOTH, BORDER_KEEPS_CORNERS, BORDER_STAYS } border;
};

/* Replaces each polygon by a quad for each corner, `levels` times. UVs and colours are interpolated linearly, and
 * normals are made anew. */
void cage_subdivide(struct cage *cage, int levels, struct arena *arena);

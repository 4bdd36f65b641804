/* The closed curves in which a plane meets solids, as their segments in any order. */
#pragma once

#include "model/mesh.h"
#include "scene/section/plane.h"

/* Along the plane's section_axes_of. */
struct segment {
    vec2s from, to;
    /* 0 if the solid lies to its left. Where triangles do not wind alike that is not known, and it is then a number
     * that only the segments of one shell have. */
    uint32_t unoriented_shell;
};

struct contours {
    struct segment *segments; /* the caller frees them */
    size_t count;
    uint32_t unoriented_shells;
    bool open; /* the plane also meets a shell that is not closed, which has none */
};

/* The meshes are in one space, and may make a solid together. A shell is a set of triangles that edges join. */
struct contours contours_find(const struct mesh *const *meshes, size_t count, const struct section_plane *plane);

/* The closed curves in which a plane meets solids. */
#pragma once

#include "model/mesh.h"
#include "scene/section/plane.h"

struct contour {
    size_t first, count; /* among the points */
    uint32_t shell;      /* the same for those of triangles that edges join */
    bool with_winding;   /* it runs the way that most of its triangles' winding gives */
};

struct contours {
    float *points; /* x, y, z */
    size_t point_count;
    struct contour *items;
    size_t count;
    bool open; /* the plane also meets a shell that is not closed, which has none */
};

/* The meshes are in one space, and may make a solid together. */
struct contours contours_find(const struct mesh *const *meshes, size_t count, const struct section_plane *plane);
void contours_finish(struct contours *contours);

/* The curves in which a plane meets meshes, as their segments in any order. */
#pragma once

#include "model/mesh.h"
#include "scene/section/plane.h"

/* A set of triangles that edges join. */
struct shell {
    uint32_t owner;  /* that of one of its meshes */
    vec2s low, high; /* of its segments */
    bool open;
    bool inward;     /* most of it faces that way */
    bool unoriented; /* its triangles do not wind alike, so its segments' directions mean nothing */
    bool cavity;     /* see cavities.h */
    bool odd;        /* for a sweep to use, and leave false */
};

/* Along the plane's section_axes_of. The inside of a shell that faces outward lies to its left. */
struct segment {
    vec2s from, to;
    uint32_t shell;
};

/* Zeroed, it has none. The caller frees the lists. */
struct contours {
    struct segment *segments;
    size_t count;
    struct shell *shells;
    size_t shell_count;
};

struct owned_mesh {
    const struct mesh *mesh;
    uint32_t owner;
};

/* The meshes are in one space, and may make a shell together. Returns whether each that the plane meets is closed. */
bool contours_add(struct contours *contours, const struct owned_mesh *meshes, size_t count,
                  const struct section_plane *plane);

/* Points spread evenly over surfaces, whatever their triangles. */
#pragma once

#include "model/assets.h"
#include "render/material/material.h"
#include "scene/cameras/framing_points.h"

/* Cubic cells. Cell (0, 0, 0) is centred on `origin`. */
struct grid {
    vec3s origin;
    float cell;
    int size[3];
};

/* From the scene's space to cells. */
mat4s grid_matrix(const struct grid *grid);

struct occluder {
    const struct posed_part *part;
    const struct material_use *use;
    struct seen seen;
};

/* In cells. */
struct surfel {
    vec3s position;
    vec3s plane, normal; /* the triangle's unit normal, and the shading one on the same side */
    /* Whether it stops light that comes to that side, and to the other. A side that is culled stops none, or what shows
     * through it would be black. */
    bool blocks[2];
};

struct surfels {
    struct surfel *items; /* the caller frees them */
    size_t count;
};

/* The finest grid round what is seen of the occluders that time and memory allow. Each surface is at least GRID_MARGIN
 * cells inside. */
struct grid surfels_choose_grid(const struct occluder *occluders, size_t count);
enum { GRID_MARGIN = 4 };

/* They are close enough to leave no gap in a pixel that is one cell wide. */
struct surfels surfels_make(const struct occluder *occluders, size_t count, const struct grid *grid,
                            struct assets *assets);

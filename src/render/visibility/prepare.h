/* Deferred shading, as a plan is built: raster/ finds what is visible, and the driver shades only that. */
#pragma once

#include "render/material/shading.h"
#include "render/visibility/vertex.h"

#define STEP_VARYINGS "varyings"

/* A draw of the built-in material in a deferred step. */
struct deferred_draw {
    struct varying_layout layout;
    struct sampled_maps maps;
    const struct mesh *triangles; /* its indices list them */
    bool merges, discards;
    enum peel peel;
};

/* Whether all the picture's objects are triangles with the built-in material and its own state. */
bool deferred_suits(const struct setup *setup);

/* Adds the step through which shaders read a batch. */
bool deferred_add_steps(struct plan *plan, struct error *err);

/* Turns a draw and its effect, as they would be drawn forward, into deferred ones. */
void deferred_adopt(struct plan *plan, struct draw *draw, struct effect *effect, const struct material_use *use,
                    enum material_output output, const struct sampled_maps *maps);

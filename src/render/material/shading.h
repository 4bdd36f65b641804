/* The fragment stage of one draw of the built-in material. */
#pragma once

#include "render/material/maps.h"
#include "render/plan/plan.h"

/* glshot's own steps that the material may read. It does if they run earlier. */
#define STEP_GLASS_DEPTH "glassDepth"
#define STEP_BEHIND_GLASS "behindGlass"
#define STEP_GEOMETRY "geometry"

/* The built-in that turns normals into their channel's frame. */
#define NORMAL_FRAME_UNIFORM "glshot_normalFrame"

/* What the fragment stage reads of the vertices. */
struct varyings {
    bool normals, tangents, colours;
    unsigned uv_sets; /* a bit for each */
};

struct shading_request {
    const struct step *step;
    const struct draw *draw;
    bool uber;                         /* see struct material_use */
    const struct map_sampler *sampler; /* optional; an uber shader needs one */
    bool for_layers;                   /* it writes no colour, and serves to find the layers of a layered draw */
};

/* Gives the effect its fragment stage. The back end brings the rest, and any textures of its own go in first. */
bool shading_add(struct effect *effect, const struct shading_request *request, struct varyings *out, struct error *err);

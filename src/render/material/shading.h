/* The whole effect for one use of the built-in material. */
#pragma once

#include "render/material/maps.h"
#include "render/plan.h"

/* What the shader writes. */
enum material_output {
    OUTPUT_DISPLAY,      /* tone-mapped sRGB */
    OUTPUT_LINEAR,       /* light */
    OUTPUT_BEHIND_GLASS, /* light, but only of what lies behind the nearest glass. Of further glass, what it adds. */
    OUTPUT_TINT,         /* and what such glass lets through */
    OUTPUT_OPACITY,      /* as alpha: the share of light that it stops */
    OUTPUT_SOLID,        /* the same, and only where that is most of it */
    OUTPUT_GEOMETRY,     /* depth and id */
    OUTPUT_NORMAL,
    OUTPUT_ALBEDO,
};

static inline bool output_is_lit(enum material_output output)
{
    return output < OUTPUT_OPACITY;
}

/* glshot's own steps that the material may read. It does if they are in the plan by then. */
#define STEP_GLASS_DEPTH "glassDepth"
#define STEP_BEHIND_GLASS "behindGlass"
#define STEP_GEOMETRY "geometry"

/* `sampled` is NULL unless the draw is deferred. */
bool shading_make_effect(struct plan *plan, const struct material_use *use, enum material_output output,
                         struct sampled_maps *sampled, struct effect *effect, struct error *err);

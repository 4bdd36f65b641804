/* glTF's material at one point, as a sum of lobes. It is layered as shade.glsl is. */
#pragma once

#include "render/trace/bsdf/albedo.h"

/* The material's values, with its maps applied. A layer's others count only if its first is above 0. */
struct bsdf_inputs {
    float4 view, normal; /* unit vectors, on one side of the surface */
    float4 base;
    float4 f0; /* of the dielectric */
    float f90, metallic, roughness;
    float least_alpha; /* of every lobe */

    float transmission;
    float ior;  /* as the material has it */
    bool solid; /* light crosses two of its surfaces, so each gives half of the tint */
    float eta;  /* optional: it refracts, into a medium with this relative index */

    float diffuse_transmission;
    float4 diffuse_transmission_colour;
    float4 sheen;
    float sheen_roughness;
    float clearcoat, clearcoat_roughness;
    float4 clearcoat_normal;
    float iridescence, iridescence_ior, iridescence_thickness;
    float anisotropy;
    float4 anisotropy_direction; /* of any length */
};

enum { MOST_LOBES = 8 };

struct bsdf {
    struct lobe lobes[MOST_LOBES];
    int count;
};

/* The albedos must have each table that the inputs call for. */
void bsdf_make(struct bsdf *bsdf, const struct bsdf_inputs *inputs, const struct albedos *albedos);

/* Whether light that is taken not to bend passes by this lobe. */
INLINED bool lobe_is_clear(const struct lobe *lobe)
{
    return lobe->transmits && !lobe->diffuse;
}

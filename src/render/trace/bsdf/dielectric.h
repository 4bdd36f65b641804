/* The surface of solid glass, after Walter and others. Its Fresnel term is exact, so it reflects totally from inside.
 */
#pragma once

#include "render/trace/bsdf/lobe.h"

/* Of a microfacet. The lobe's f0 and f90 take the places of the dielectric's own. */
float4 dielectric_reflectance(const struct lobe *lobe, float cosine);

INLINED float dielectric_f0(float eta)
{
    float root = (eta - 1) / (eta + 1);
    return root * root;
}

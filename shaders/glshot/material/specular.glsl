// KHR_materials_specular and KHR_materials_ior: the dielectric's reflectance.
#pragma once
#ifdef SPECULAR
#include "brdf.glsl"

uniform vec4 u_specular; // colour, strength
uniform float u_dielectricF0;

void apply_specular(inout Surface s)
{
    vec4 specular = u_specular;
#ifdef SPECULAR_MAP
    specular.a *= SPECULAR_MAP.a;
#endif
#ifdef SPECULAR_COLOR_MAP
    specular.rgb *= SPECULAR_COLOR_MAP.rgb;
#endif
    s.f0 = min(u_dielectricF0 * specular.rgb, 1.0) * specular.a;
    s.f90 = specular.a;
}
#endif

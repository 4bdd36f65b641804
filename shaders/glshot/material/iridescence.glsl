// KHR_materials_iridescence: interference in a thin film, by Belcour and Barla's sum over light paths.
#pragma once
#ifdef IRIDESCENCE
#include "../environment.glsl"
#include "brdf.glsl"

uniform vec4 u_iridescence; // strength, index of refraction, least and most thickness in nanometres

// The Fourier transform of the eye's three sensitivities, each fitted with Gaussians, for a path difference in
// nanometres. The result is in Rec. 709.
vec3 sensitivity(float difference, vec3 shift)
{
    const vec4 height = vec4(5.4856, 4.4201, 5.2481, 0.97470), middle = vec4(1.6810, 1.7953, 2.2084, 2.2399);
    const vec4 variance = vec4(4.3278, 9.3046, 6.6121, 4.5282);
    const mat3 from_xyz = mat3(3.2404542, -1.5371385, -0.4985314, -0.9692660, 1.8760108, 0.0415560, 0.0556434, -0.2040259, 1.0572252);
    float phase = 2.0 * PI * difference * 1e-3;
    vec4 terms = height * sqrt(2.0 * PI * variance * 1e-3) * cos(middle * phase + shift.xyzx) *
                 exp(-phase * phase * variance * 1e-3) / 1.0685;
    return (terms.xyz + vec3(terms.w, 0.0, 0.0)) * from_xyz;
}

vec3 thin_film_fresnel(vec3 f0, float cosine, float thickness)
{
    float ior = mix(1.0, u_iridescence.y, smoothstep(0.0, 0.03, thickness));
    float inner_cosine = sqrt(max(1.0 - (1.0 - cosine * cosine) / (ior * ior), 0.0));
    vec3 root = sqrt(min(f0, 0.9999)), base_ior = (1.0 + root) / (1.0 - root);
    float top_root = (ior - 1.0) / (ior + 1.0);
    vec3 bottom_root = (base_ior - ior) / (base_ior + ior);
    vec3 top = F_Schlick(vec3(top_root * top_root), 1.0, cosine);
    vec3 bottom = F_Schlick(bottom_root * bottom_root, 1.0, inner_cosine);
    // A reflection from a thinner medium turns the phase by half.
    vec3 shift = (ior < 1.0 ? 0.0 : PI) + PI * vec3(lessThan(base_ior, vec3(ior)));
    vec3 round_trip = clamp(top * bottom, 1e-5, 0.9999), through = (1.0 - top) * (1.0 - top) * bottom / (1.0 - round_trip);
    vec3 sum = top + through, amplitude = through - (1.0 - top);
    for (float order = 1.0; order <= 2.0; order++) {
        amplitude *= sqrt(round_trip);
        sum += 2.0 * amplitude * sensitivity(order * 2.0 * ior * thickness * inner_cosine, order * shift);
    }
    return max(sum, 0.0);
}

// The reflectance at the angle of view, and how far it replaces the plain one.
vec4 find_iridescence(Surface s)
{
    float strength = u_iridescence.x, thickness = u_iridescence.w;
#ifdef IRIDESCENCE_MAP
    strength *= IRIDESCENCE_MAP.r;
#endif
#ifdef IRIDESCENCE_THICKNESS_MAP
    thickness = mix(u_iridescence.z, u_iridescence.w, IRIDESCENCE_THICKNESS_MAP.g);
#endif
    return vec4(min(thin_film_fresnel(mix(s.f0, s.base, s.metallic), s.n_dot_v, thickness), 1.0), thickness > 0.0 ? strength : 0.0);
}
#endif

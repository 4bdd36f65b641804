// KHR_materials_anisotropy: the reflection is rougher along one direction of the surface.
#pragma once
#ifdef ANISOTROPY
#include "incoming.glsl"

uniform vec4 u_anisotropy; // the cosine and sine of its rotation, strength

struct Anisotropy {
    vec3 tangent, bitangent;
    vec2 alpha; // along each
};

Anisotropy find_anisotropy(Surface s)
{
    vec3 value = u_anisotropy.xyz;
#ifdef ANISOTROPY_MAP
    vec3 texel = ANISOTROPY_MAP.rgb;
    value = vec3(mat2(value.x, value.y, -value.y, value.x) * (texel.rg * 2.0 - 1.0), value.z * texel.b);
#endif
    vec3 across = cross(s.normal, tangent_frame(s.geometry) * vec3(value.xy, 0.0));
    float alpha = max(s.roughness * s.roughness, 0.0036), strength = dot(across, across) > 0.0 ? value.z : 0.0;
    vec3 bitangent = unit_or(across, normalize(cross(s.normal, vec3(0.36, 0.48, 0.8))));
    return Anisotropy(cross(bitangent, s.normal), bitangent, vec2(mix(alpha, 1.0, strength * strength), alpha));
}

// The even lobe, summed over normals that lean along the tangent. Their slopes are equal steps of GGX's distribution,
// and each lobe is wide enough to meet the next, so no steps show.
vec3 anisotropic_radiance(Anisotropy a, Surface s)
{
    const float taps = 32.0;
    float extra = sqrt(max(a.alpha.x * a.alpha.x - a.alpha.y * a.alpha.y, 0.0));
    vec4 sum = vec4(0.0);
    for (float tap = 0.5; tap < taps; tap++) {
        float share = tap * 2.0 / taps - 1.0, stretch = inversesqrt(1.0 - share * share), slope = extra * share * stretch;
        float squared_cosine = 1.0 / (1.0 + slope * slope), gap = extra * 2.0 / taps * stretch * stretch * stretch * squared_cosine;
        vec3 normal = (s.normal + a.tangent * slope) * sqrt(squared_cosine);
        Lobe lobe = reflected_lobe(normal, s.view, sqrt(a.alpha.y), 1.0);
        float weight = clamp(dot(lobe.direction, s.normal) * 2.0, 1e-3, 1.0) * max(dot(normal, s.view), 1e-3);
        sum += weight * vec4(environment_radiance(lobe.direction, length(vec2(lobe.alpha, 1.3 * gap))), 1.0);
    }
    return occluded_radiance(sum.rgb / sum.a, reflected_lobe(s.normal, s.view, sqrt(a.alpha.x), 1.0));
}

// As DV_GGX.
float DV_anisotropic(Anisotropy a, Surface s, Incidence i)
{
    mat3 frame = mat3(a.tangent, a.bitangent, s.normal);
    vec3 stretch = vec3(a.alpha, 1.0), slope = i.half_vector * frame / stretch;
    float visibility = 0.5 / (i.n_dot_l * length(s.view * frame * stretch) + s.n_dot_v * length(i.to_light * frame * stretch));
    return visibility / (a.alpha.x * a.alpha.y * dot(slope, slope) * dot(slope, slope));
}
#endif

// The surface at one point, and the terms that its lobes share.
#pragma once
#include "normal.glsl"

struct Surface {
    Geometry geometry;
    vec3 position, normal, view;
    vec3 base, diffuse, f0; // f0 and f90 are those of the dielectric
    float f90, roughness, metallic, n_dot_v;
};

// A normal that turns within a pixel is as good as a rougher surface, as Kaplanyan and others have it. A highlight
// that is smaller than the pixel then spreads over it, and does not come and go. 1/12 is the variance of a pixel's box.
float filtered_roughness(float roughness, vec3 normal)
{
#if defined(SOLID) && (defined(NORMALS) || defined(NORMAL_MAP) || defined(CLEARCOAT_NORMAL_MAP))
    vec3 dx = dFdx(normal), dy = dFdy(normal);
    float alpha = roughness * roughness;
    return sqrt(sqrt(min(alpha * alpha + min((dot(dx, dx) + dot(dy, dy)) / 12.0, 0.1), 1.0)));
#else
    return roughness;
#endif
}

// One punctual light's direction, as the lobes need it.
struct Incidence {
    vec3 to_light, half_vector;
    float n_dot_l, n_dot_h, v_dot_h;
};

Incidence incidence(vec3 normal, vec3 view, vec3 to_light)
{
    vec3 half_vector = unit_or(to_light + view, normal);
    return Incidence(to_light, half_vector, max(dot(normal, to_light), 0.0), dot(normal, half_vector), dot(view, half_vector));
}

vec3 F_Schlick(vec3 f0, float f90, float cosine)
{
    return mix(f0, vec3(f90), pow(clamp(1.0 - cosine, 1e-6, 1.0), 5.0));
}

// GGX with Smith's height-correlated visibility, times pi. A point light would be lost in a perfect mirror.
float DV_GGX(float roughness, float n_dot_v, Incidence i)
{
    float alpha2 = pow(max(roughness, 0.06), 4.0), denominator = i.n_dot_h * i.n_dot_h * (alpha2 - 1.0) + 1.0;
    float visibility = 0.5 / (i.n_dot_l * sqrt(mix(n_dot_v * n_dot_v, 1.0, alpha2)) +
                              n_dot_v * sqrt(mix(i.n_dot_l * i.n_dot_l, 1.0, alpha2)));
    return visibility * alpha2 / (denominator * denominator);
}

// The polynomials below are least-squares fits to integrals of that lobe.

// The second half of the split sum: the weights of f0 and of f90.
vec2 dfg_GGX(float roughness, float n_dot_v)
{
    float r = roughness, u = 1.0 - n_dot_v, u2 = u * u, u5 = u2 * u2 * u;
    float lost = r * (-0.1376 + r * r * (1.9995 - 1.1818 * r) + u2 * (0.8639 - 1.3174 * r) - 0.2492 * u5);
    float grazing = u2 * r * (0.2206 + r * r * (0.4381 * r - 0.6496)) + u5 * (1.0 + r * r * (-8.3661 + r * (13.3511 - 5.9639 * r)));
    return vec2(1.0 - max(lost, 0.0) - grazing, grazing);
}

struct Lobe {
    vec3 direction; // not of unit length
    float alpha;
};

// The prefiltered lobe that shows lamps of 30 to 80 degrees most as the true one does. A dielectric's differs from a
// metal's, since it reflects most where it is seen edge-on. Each vec2 is for those two.
Lobe reflected_lobe(vec3 normal, vec3 view, float roughness, float metallic)
{
    float r = roughness, n_dot_v = dot(normal, view), u = clamp(1.0 - n_dot_v, 0.0, 1.0);
    vec2 lean = r * r * (vec2(-1.644, -1.787) + r * (vec2(4.927, 5.183) - r * vec2(2.334, 2.456)) + u * (vec2(0.268, 2.1) - r * vec2(0.677, 2.078)));
    vec2 wider = r * (r * (vec2(-0.127, -0.724) + r * (vec2(1.548, 2.832) - r * vec2(1.392, 2.1))) + u * (r * r * vec2(0.68, 0.328) - vec2(0.741, 0.318)));
    r += mix(wider.x, wider.y, metallic);
    return Lobe(mix(2.0 * n_dot_v * normal - view, normal, clamp(mix(lean.x, lean.y, metallic), 0.0, 1.0)), r * r);
}

// KHR_materials_sheen: fibres over the base, with Conty and Kulla's "Charlie" distribution.
#pragma once
#ifdef SHEEN
#include "incoming.glsl"

uniform vec4 u_sheen; // colour, roughness

vec4 find_sheen()
{
    vec4 sheen = u_sheen;
#ifdef SHEEN_COLOR_MAP
    sheen.rgb *= SHEEN_COLOR_MAP.rgb;
#endif
#ifdef SHEEN_ROUGHNESS_MAP
    sheen.a *= SHEEN_ROUGHNESS_MAP.a;
#endif
    return vec4(sheen.rgb, max(sheen.a, 0.07));
}

// The share of even light that white sheen reflects. It is a least-squares fit to the integral of sheen_brdf.
float sheen_albedo(float roughness, float cosine)
{
    const mat3 fit = mat3(0.2583, -0.2232, -0.0641, -4.4360, 3.0011, 0.9657, 4.6503, -3.4985, -2.4442);
    return min(exp(dot(vec3(1.0, roughness, 1.0 / roughness), fit * vec3(1.0, sqrt(cosine), cosine))), 1.0);
}

// What is left for the base. It goes by the view alone, so that no light is lost.
float under_sheen(vec4 sheen, float cosine)
{
    return 1.0 - min(max3(sheen.rgb), 1.0) * sheen_albedo(sheen.a, cosine);
}

float sheen_lambda(float cosine, float alpha)
{
    float t = (1.0 - alpha) * (1.0 - alpha);
    vec4 k = mix(vec4(21.5473, 3.82987, 0.19823, -1.97760), vec4(25.3245, 3.32435, 0.16801, -1.27393), t);
    vec2 x = vec2(clamp(min(cosine, 1.0 - cosine), 1e-6, 0.5), 0.5);
    vec2 l = k.x / (1.0 + k.y * pow(x, k.zz)) + k.w * x + mix(-4.32054, -4.85967, t);
    return exp(cosine < 0.5 ? l.x : 2.0 * l.y - l.x);
}

// Times pi and n_dot_l.
float sheen_brdf(float roughness, float n_dot_v, Incidence i)
{
    float alpha = roughness * roughness;
    float D = (2.0 + 1.0 / alpha) * pow(max(1.0 - i.n_dot_h * i.n_dot_h, 1e-6), 0.5 / alpha) / 2.0;
    float V = 1.0 / ((1.0 + sheen_lambda(n_dot_v, alpha) + sheen_lambda(i.n_dot_l, alpha)) * 4.0 * n_dot_v);
    return D * min(V, i.n_dot_l);
}

// The lobe is a ring, with a hole where a gloss would have its highlight. So it is fitted as a wide lobe less a
// narrower one.
vec3 sheen_irradiance(Surface s, float roughness)
{
    vec3 towards_view = s.view - s.normal * s.n_dot_v;
    vec3 wide = environment_irradiance(s.normal + towards_view * (0.53 - 0.73 * roughness));
    vec3 narrow = environment_radiance(s.normal + towards_view * (0.23 - 0.52 * roughness), 0.62 + 0.21 * roughness);
    return occluded_irradiance(max(wide + (wide - narrow) * (2.3 + 2.6 * s.n_dot_v), 0.0));
}
#endif

// KHR_materials_clearcoat: a layer of varnish with its own roughness and normals.
#pragma once
#ifdef CLEARCOAT
#include "incoming.glsl"

uniform vec4 u_clearcoat; // strength, roughness, the scale of its normal map

struct Clearcoat {
    vec3 normal;
    float strength, roughness, n_dot_v;
    float reflectance; // of even light, times the strength
};

Clearcoat find_clearcoat(Surface s)
{
    Clearcoat coat = Clearcoat(s.geometry.normal * s.geometry.side, u_clearcoat.x, u_clearcoat.y, 0.0, 0.0);
#ifdef CLEARCOAT_MAP
    coat.strength *= CLEARCOAT_MAP.r;
#endif
#ifdef CLEARCOAT_ROUGHNESS_MAP
    coat.roughness *= CLEARCOAT_ROUGHNESS_MAP.g;
#endif
#if defined(CLEARCOAT_NORMAL_MAP) && defined(SOLID)
    coat.normal = mapped_normal(s.geometry, CLEARCOAT_NORMAL_MAP, u_clearcoat.z);
#endif
    coat.roughness = filtered_roughness(coat.roughness, coat.normal);
    coat.n_dot_v = clamp(dot(coat.normal, s.view), 1e-3, 1.0);
    coat.reflectance = coat.strength * dot(dfg_GGX(coat.roughness, coat.n_dot_v), vec2(0.04, 1.0));
    return coat;
}

vec3 clearcoat_indirect(Clearcoat coat, vec3 view)
{
    return coat.reflectance * incoming_radiance(reflected_lobe(coat.normal, view, coat.roughness, 0.0));
}

// Times pi and n_dot_l.
vec3 clearcoat_brdf(Clearcoat coat, vec3 view, vec3 to_light)
{
    Incidence i = incidence(coat.normal, view, to_light);
    return coat.strength * F_Schlick(vec3(0.04), 1.0, i.v_dot_h) * DV_GGX(coat.roughness, coat.n_dot_v, i) * i.n_dot_l;
}
#endif

// Normals, and the tangent frames that maps turn them in.
#pragma once
#include "base.glsl"

vec3 unit_or(vec3 v, vec3 otherwise)
{
    float square = dot(v, v);
    return square > 1e-36 ? v * inversesqrt(square) : otherwise;
}

vec3 nonzero_or(vec3 v, vec3 otherwise)
{
    return dot(v, v) > 1e-36 ? v : otherwise;
}

struct Geometry {
    vec3 normal; // as the mesh has it
    float side;  // -1 if it is the other side that is seen
};

// The triangle's own plane decides which side is seen, since files often disagree with themselves about winding.
Geometry find_geometry(vec3 view)
{
    Geometry g;
#ifdef SOLID
    float scale = inversesqrt(dot(v_offset, v_offset));
    vec3 plane = nonzero_or(cross(dFdx(v_offset) * scale, dFdy(v_offset) * scale), view);
#else
    vec3 plane = view;
#endif
#ifdef NORMALS
    g.normal = normalize(nonzero_or(v_normal, plane));
#else
    g.normal = normalize(plane);
#endif
    g.side = dot(g.normal, plane) < 0.0 ? -1.0 : 1.0;
    return g;
}

// A mesh with no texture coordinates has no tangents, and no map can turn its normals.
mat3 tangent_frame(Geometry g)
{
#ifdef TANGENTS
    vec3 tangent = unit_or(v_tangent.xyz - g.normal * dot(g.normal, v_tangent.xyz), vec3(0.0));
    return mat3(tangent, cross(g.normal, tangent) * sign(v_tangent.w), g.normal);
#else
    return mat3(vec3(0.0), vec3(0.0), g.normal);
#endif
}

vec3 mapped_normal(Geometry g, vec4 texel, float scale)
{
    return unit_or(tangent_frame(g) * ((texel.rgb * 2.0 - 1.0) * vec3(scale, scale, 1.0)), g.normal) * g.side;
}

// On the side that is seen.
vec3 shading_normal(Geometry g)
{
#if defined(NORMAL_MAP) && defined(SOLID)
    return mapped_normal(g, NORMAL_MAP, u_normalScale);
#else
    return g.normal * g.side;
#endif
}

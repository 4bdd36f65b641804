// Normals, and the tangent frames that maps turn them in.
#pragma once
#include "base.glsl"

uniform float u_normalScale, u_hasTangents;

vec3 unit_or(vec3 v, vec3 otherwise)
{
    float square = dot(v, v);
    return square > 1e-36 ? v * inversesqrt(square) : otherwise;
}

struct Geometry {
    vec3 normal; // as the mesh has it
    float side;  // -1 if it is the other side that is seen
    vec3 dx, dy; // how the position changes across the screen
};

// The triangle's own plane decides which side is seen, since files often disagree with themselves about winding.
Geometry find_geometry(vec3 view)
{
    Geometry g;
    float scale = inversesqrt(dot(v_offset, v_offset));
    g.dx = dFdx(v_offset) * scale;
    g.dy = dFdy(v_offset) * scale;
#ifdef SOLID
    vec3 plane = unit_or(cross(g.dx, g.dy), view);
#else
    vec3 plane = view;
#endif
#ifdef NORMALS
    g.normal = unit_or(v_normal, plane);
#else
    g.normal = plane;
#endif
    g.side = dot(g.normal, plane) < 0.0 ? -1.0 : 1.0;
    return g;
}

// `up` is -1 for a map whose coordinates run from its top.
mat3 tangent_frame(Geometry g, vec2 uv, float up)
{
    vec2 uv_dx = dFdx(uv), uv_dy = dFdy(uv);
    float handedness = sign(uv_dx.x * uv_dy.y - uv_dx.y * uv_dy.x);
    vec3 along_u = (g.dx * uv_dy.y - g.dy * uv_dx.y) * handedness;
    vec3 upward = (g.dy * uv_dx.x - g.dx * uv_dy.x) * handedness * up;
#ifdef TANGENTS
    if (bool(TANGENTS)) {
        along_u = v_tangent.xyz;
        upward = cross(g.normal, along_u) * v_tangent.w;
    }
#endif
    vec3 tangent = unit_or(along_u - g.normal * dot(g.normal, along_u), vec3(0.0)), bitangent = cross(g.normal, tangent);
    return mat3(tangent, bitangent * sign(dot(bitangent, upward)), g.normal);
}

vec3 mapped_normal(Geometry g, vec4 texel, float scale, vec2 uv, float up)
{
    return unit_or(tangent_frame(g, uv, up) * ((texel.rgb * 2.0 - 1.0) * vec3(scale, scale, 1.0)), g.normal) * g.side;
}

// On the side that is seen.
vec3 shading_normal(Geometry g)
{
#if defined(NORMAL_MAP) && defined(SOLID)
    return mapped_normal(g, NORMAL_MAP, u_normalScale, NORMAL_UV, NORMAL_UP);
#else
    return g.normal * g.side;
#endif
}

#version 300 es
// glTF's metallic-roughness material, lit in world space. src/render/look.c sets the macros. A macro such as COLOR_UV
// is there if the material has that map, and names the coordinates that it uses.
#include "colour.glsl"
#include "surroundings.glsl"

in vec4 v_color, v_tangent;
in vec3 v_offset; // from the camera
in vec3 v_normal;
in vec2 v_texcoord, v_texcoord1;

uniform mat4 u_viewMatrix, u_projectionMatrix;
uniform vec4 u_color;
uniform vec3 u_emissive, u_camera;
uniform float u_metallic, u_roughness, u_normalScale, u_occlusionStrength, u_alphaCutoff;
uniform sampler2D u_colorMap, u_metalMap, u_normalMap, u_occlusionMap, u_emissiveMap, u_opacityMap;
uniform mat3 u_colorTransform, u_metalTransform, u_normalTransform, u_occlusionTransform, u_emissiveTransform,
    u_opacityTransform;
out vec4 colour;

vec2 place(mat3 transform, vec2 uv)
{
    return (transform * vec3(uv, 1.0)).xy;
}

vec3 unit_or(vec3 v, vec3 otherwise)
{
    float square = dot(v, v);
    return square > 1e-36 ? v * inversesqrt(square) : otherwise;
}

vec4 base_colour()
{
    vec4 base = u_color;
#ifdef COLORS
    base *= clamp(v_color, 0.0, 1.0);
#endif
#ifdef COLOR_UV
    vec4 texel = texture(u_colorMap, place(u_colorTransform, COLOR_UV));
#ifdef COLOR_MAP_ENCODED
    texel.rgb = from_srgb(texel.rgb);
#endif
    base *= texel;
#endif
#ifdef OPACITY_UV
    vec4 opacity = texture(u_opacityMap, place(u_opacityTransform, OPACITY_UV));
    base.a *= opacity.a * max(opacity.r, max(opacity.g, opacity.b));
#endif
    return base;
}

// The normal on the side that is seen. The triangle's own plane decides which that is, since files often disagree with
// themselves about winding.
vec3 surface_normal(vec3 to_eye)
{
#ifndef SOLID
    vec3 given = unit_or(v_normal, to_eye);
    return dot(given, to_eye) < 0.0 ? -given : given;
#else
    float scale = inversesqrt(dot(v_offset, v_offset));
    vec3 dx = dFdx(v_offset) * scale, dy = dFdy(v_offset) * scale, plane = unit_or(cross(dx, dy), to_eye);
#ifdef NORMALS
    vec3 normal = unit_or(v_normal, plane);
#else
    vec3 normal = plane;
#endif
    float side = dot(normal, plane) < 0.0 ? -1.0 : 1.0;
#ifdef NORMAL_UV
    vec2 uv = place(u_normalTransform, NORMAL_UV);
#ifdef TANGENTS
    vec3 along_u = v_tangent.xyz, upward = cross(normal, along_u) * v_tangent.w;
#else
    vec2 uv_dx = dFdx(uv), uv_dy = dFdy(uv);
    float hand = sign(uv_dx.x * uv_dy.y - uv_dx.y * uv_dy.x);
    vec3 along_u = (dx * uv_dy.y - dy * uv_dx.y) * hand, upward = (dy * uv_dx.x - dx * uv_dy.x) * hand;
#ifdef NORMAL_MAP_TOP_DOWN
    upward = -upward;
#endif
#endif
    vec3 tangent = unit_or(along_u - normal * dot(normal, along_u), vec3(0.0)), bitangent = cross(normal, tangent);
    vec3 bump = (texture(u_normalMap, uv).rgb * 2.0 - 1.0) * vec3(u_normalScale, u_normalScale, 1.0);
    normal = unit_or(mat3(tangent, bitangent * sign(dot(bitangent, upward)), normal) * bump, normal);
#endif
    return normal * side;
#endif
}

struct Surface {
    vec3 normal, to_eye, diffuse, specular;
    float roughness, facing;
};

// The split sum, with Karis's fit for its second half. Light that bounces more than once among the microfacets is added
// as Fdez-Aguera does, so that no energy is lost: a white surface in even light cannot be seen.
vec3 ambient(Surface s)
{
    vec4 fit = s.roughness * vec4(-1.0, -0.0275, -0.572, 0.022) + vec4(1.0, 0.0425, 1.04, -0.04);
    vec2 terms = vec2(-1.04, 1.04) * (min(fit.x * fit.x, exp2(-9.28 * s.facing)) * fit.x + fit.y) + fit.zw;
    vec3 once = s.specular * terms.x + terms.y, mean = s.specular + (1.0 - s.specular) / 21.0;
    float missed = 1.0 - terms.x - terms.y;
    vec3 again = missed * once * mean / (1.0 - mean * missed);
    vec3 ray = normalize(mix(reflect(-s.to_eye, s.normal), s.normal, s.roughness * s.roughness * 0.9));
    return once * glossy_light(u_toStage * ray, s.roughness) +
           (again + s.diffuse * (1.0 - once - again)) * matte_light(u_toStage * s.normal);
}

#ifdef LIGHTS
uniform vec4 u_lightPlaces[LIGHTS]; // w is 1 for a point, and 0 for a direction
uniform vec4 u_lightColors[LIGHTS];

// Scaled so that a light of intensity 1 shows a matte surface that faces it in its own colour.
vec3 direct(Surface s, vec4 light_place)
{
    vec3 way = light_place.xyz - (v_offset + u_camera) * light_place.w;
    vec3 to_light = normalize(way), half_way = unit_or(to_light + s.to_eye, s.normal);
    float lit = max(dot(s.normal, to_light), 0.0), aligned = dot(s.normal, half_way);
    float alpha2 = pow(max(s.roughness, 0.06), 4.0), spread = aligned * aligned * (alpha2 - 1.0) + 1.0;
    float seen = 0.5 / (lit * sqrt(mix(s.facing * s.facing, 1.0, alpha2)) + s.facing * sqrt(mix(lit * lit, 1.0, alpha2)));
    vec3 fresnel = mix(s.specular, vec3(1.0), pow(clamp(1.0 - dot(s.to_eye, half_way), 1e-6, 1.0), 5.0));
    return (s.diffuse * (1.0 - fresnel) + fresnel * seen * alpha2 / (spread * spread)) * lit / dot(way, way);
}
#endif

vec3 shade(vec3 base)
{
    Surface s;
    s.to_eye = u_projectionMatrix[3][3] == 1.0 ? transpose(mat3(u_viewMatrix))[2] : -normalize(v_offset);
    s.normal = surface_normal(s.to_eye);
#ifdef SHOW_NORMALS
    return mat3(u_viewMatrix) * s.normal * 0.5 + 0.5;
#else
    vec2 finish = vec2(u_roughness, u_metallic);
#ifdef METAL_UV
    finish *= texture(u_metalMap, place(u_metalTransform, METAL_UV)).gb;
#endif
    s.roughness = finish.x;
    s.diffuse = base * (1.0 - finish.y);
    s.specular = mix(vec3(0.04), base, finish.y);
    s.facing = clamp(dot(s.normal, s.to_eye), 1e-3, 1.0);

    vec3 light = ambient(s), glow = u_emissive;
#ifdef OCCLUSION_UV
    light *= mix(1.0, texture(u_occlusionMap, place(u_occlusionTransform, OCCLUSION_UV)).r, u_occlusionStrength);
#endif
#ifdef LIGHTS
    for (int i = 0; i < LIGHTS; i++)
        light += direct(s, u_lightPlaces[i]) * u_lightColors[i].rgb;
#endif
#ifdef EMISSIVE_UV
    glow *= texture(u_emissiveMap, place(u_emissiveTransform, EMISSIVE_UV)).rgb;
#endif
    return to_srgb(tone_map(max(light + glow, 0.0) * u_exposure));
#endif
}

void main()
{
    vec4 base = base_colour();
#ifdef UNLIT
    colour = vec4(to_srgb(base.rgb), 1.0);
#else
    colour = vec4(shade(base.rgb), 1.0);
#endif
#ifdef TRANSLUCENT
    colour.a = base.a;
#endif
#ifdef MASKED
    if (base.a < u_alphaCutoff)
        discard;
#endif
}

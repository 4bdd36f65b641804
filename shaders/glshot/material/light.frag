#version 300 es
// glTF's material, lit in world space.
#include "layers.glsl"
#include "flat_uniforms.glsl"
#include "base.glsl"
#include "nearest_glass.glsl"
#ifndef UNLIT
#include "shade.glsl"
#endif

uniform bool u_behindGlass, u_glow, u_tint; // with ANY_OUTPUT, in place of macros; u_glow is for further glass
out vec4 colour;

// For a linear colour that is neither lit nor tone mapped.
vec3 as_it_is(vec3 plain)
{
#if defined(BEHIND_GLASS)
    return light_shown_as(to_srgb(plain));
#elif defined(LINEAR_OUTPUT)
    return plain;
#else
    return to_srgb(plain);
#endif
}

vec4 surface_colour(vec3 base)
{
#if defined(UNLIT)
    return vec4(as_it_is(base), 1.0);
#elif defined(SHOW_NORMALS)
    return vec4(mat3(u_viewMatrix) * find_surface(base).normal * 0.5 + 0.5, 1.0);
#else
    Surface s = find_surface(base);
    vec3 transmittance, light = shade(s, transmittance) * u_exposure;
    vec4 tint = vec4(transmittance, 1.0 - min3(transmittance));
#if defined(ANY_OUTPUT)
    return u_tint ? tint : vec4(u_behindGlass ? min(light, 6e4) : encode(light, vec3(0.0)), 1.0);
#elif defined(TINT)
    return tint;
#elif defined(TRANSMISSION) && !defined(BEHIND_GLASS)
    vec4 glass = glass_colour(s, light, transmittance);
#ifndef PREMULTIPLIED
    glass.rgb /= max(glass.a, 1e-4);
#endif
    return glass;
#else
    return vec4(encode(light, vec3(0.0)), 1.0);
#endif
#endif
}

void main()
{
    load_varyings();
    vec4 base = base_colour();
    colour = surface_colour(base.rgb);
#ifdef TRANSLUCENT
    float opacity = bool(TRANSLUCENT) ? base.a : 1.0;
#if defined(ANY_OUTPUT)
    colour = u_tint ? mix(vec4(1.0, 1.0, 1.0, 0.0), colour, opacity) : colour * vec4(vec3(u_glow ? opacity : 1.0), opacity);
#elif defined(TINT)
    colour = mix(vec4(1.0, 1.0, 1.0, 0.0), colour, opacity);
#elif defined(TRANSMISSION) && defined(BEHIND_GLASS)
    colour *= opacity;
#else
    colour.a *= opacity;
#endif
#endif
#ifdef BEHIND_GLASS
    colour.rgb = min(colour.rgb, 6e4); // what a 16-bit float holds
#endif
#if defined(TESTS_NEAREST) || defined(LAYERS)
    bool before_glass = is_before_glass();
    if (!select_layer() || before_glass)
        discard;
#endif
    cut_out(base.a);
}

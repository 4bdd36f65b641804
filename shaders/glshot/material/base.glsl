// What each of the material's fragment shaders starts from. src/render/material sets the macros: COLOR_MAP and the like
// are there if the material has that map, and give its value. A shader that serves many materials has a uniform as the
// value of TRANSLUCENT, PREMULTIPLIED_MAP, PREMULTIPLIED_EMISSION and, if it is a large one, CUTOUT.
#pragma once
#include "../colour.glsl"
#include "uniforms.glsl"
#include "varyings.glsl"

uniform float u_translucent, u_premultipliedMap, u_premultipliedEmission, u_cutout;
uniform vec2 u_colorMapSize;

#ifdef MAPS
MAP_SAMPLERS
uniform sampler2DArray u_mapArray;
uniform mat3 u_mapTransforms[MAPS];

vec2 transform_uv(mat3 transform, vec2 uv)
{
    return (transform * vec3(uv, 1.0)).xy;
}

// The array's one sampler repeats, so clamping (1) and mirroring (2) are done here.
vec4 array_map(vec2 uv, float layer, ivec2 wrap)
{
    vec2 edge = 0.5 / vec2(textureSize(u_mapArray, 0).xy);
    vec2 folded = clamp(mix(uv, abs(uv - 2.0 * round(uv / 2.0)), equal(wrap, ivec2(2))), edge, 1.0 - edge);
    return texture(u_mapArray, vec3(mix(folded, uv, equal(wrap, ivec2(0))), layer));
}

vec4 decode_map(vec4 texel)
{
    return vec4(from_srgb(texel.rgb), texel.a);
}
#endif

vec4 base_colour()
{
    vec4 base = u_color;
#if defined(COLORS) || defined(RELIEF)
    base *= clamp(v_color, 0.0, 1.0);
#endif
#ifdef COLOR_MAP
    vec4 texel = COLOR_MAP;
#ifdef PREMULTIPLIED_MAP
    texel.rgb /= bool(PREMULTIPLIED_MAP) ? max(texel.a, 1e-5) : 1.0;
#endif
    base.rgb *= texel.rgb;
    // With CUTOUT, alpha is to be tested, and so comes from the maps at full detail.
#if defined(CUTOUT_MAP)
    base.a *= bool(CUTOUT) ? CUTOUT_MAP.a : texel.a;
#elif !defined(CUTOUT)
    base.a *= texel.a;
#endif
#endif
#ifdef OPACITY_MAP
    vec4 opacity = OPACITY_MAP;
    base.a *= opacity.a * max3(opacity.rgb);
#endif
#ifdef COVERAGE
    // The test is exact, until a pixel is wider than a texel.
    vec2 across = dFdx(COLOR_UV) * u_colorMapSize, upward = dFdy(COLOR_UV) * u_colorMapSize;
    float shrunken = clamp(max(dot(across, across), dot(upward, upward)) - 1.0, 0.0, 1.0);
    base.a = mix(step(u_alphaCutoff, base.a), texel.a, shrunken);
    base.a = base.a > 0.998 ? 1.0 : base.a;
#endif
    return base;
}

// It comes last, since derivatives mean nothing after a discard.
void cut_out(float alpha)
{
#if defined(COVERAGE)
    if (alpha < 0.002)
        discard;
#elif defined(MASKED)
    if (alpha < u_alphaCutoff)
        discard;
#endif
}

// The unit vector towards the camera.
vec3 view_direction()
{
    return VIEW_AXIS.w > 0.0 ? VIEW_AXIS.xyz : -normalize(v_offset);
}

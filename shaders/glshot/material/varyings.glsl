// What surface.vert gives. In deferred shading, src/render/deferred/vertex.c has worked it out, and each pixel of the
// target has its values at the same place in each of a texture's bands of DEFERRED_ROWS rows.
#pragma once

#ifdef DEFERRED_ROWS
uniform sampler2D u_varyings;

vec4 v_color, v_tangent;
vec3 v_offset, v_normal;
vec2 v_texcoord, v_texcoord1, v_texcoord2, v_texcoord3;

vec4 packed_varying(int band)
{
    return texelFetch(u_varyings, ivec2(gl_FragCoord.xy) + ivec2(0, band * DEFERRED_ROWS), 0);
}

// Then come the maps' values, as src/raster/sampler.h has them.
uint map_word(int word)
{
    return floatBitsToUint(packed_varying(FIRST_MAP_BAND + word / 4)[word % 4]);
}

vec4 sampled_levels(int word)
{
    return vec4(ivec4(uvec4(map_word(word)) >> uvec4(0, 8, 16, 24) & 255u)) * (1.0 / 255.0);
}

vec4 sampled_light(int word)
{
    return vec4(ivec4(uvec2(map_word(word), map_word(word + 1)).xyxy >> uvec4(0, 0, 16, 16) & 65535u)) * (1.0 / 65535.0);
}

void load_varyings()
{
    vec4 first = packed_varying(0), second = packed_varying(1);
    v_offset = first.xyz;
    v_normal = second.xyz;
    v_texcoord = vec2(first.w, second.w);
    int band = 2;
#ifdef TANGENTS
    v_tangent = packed_varying(band++);
#endif
#ifdef COLORS
    v_color = packed_varying(band++);
#endif
    vec4 sets = packed_varying(band);
    v_texcoord1 = sets.xy;
    v_texcoord2 = sets.zw;
    v_texcoord3 = packed_varying(band + 1).xy;
}

#else
in vec4 v_color, v_tangent;
in vec3 v_offset; // from the camera
in vec3 v_normal;
in vec2 v_texcoord, v_texcoord1, v_texcoord2, v_texcoord3;

void load_varyings() {}
#endif

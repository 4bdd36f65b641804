// What surface.vert gives. With the visibility buffer the CPU has worked it out, and each pixel of the target has its
// values at the same place in each of a texture's bands of VARYING_ROWS rows. src/render/visibility/vertex.c lays them out,
// and writes UNPACK_VARYINGS.
#ifdef VARYING_ROWS
uniform sampler2D glshot_backEnd;

vec4 v_color, v_tangent;
vec3 v_offset, v_normal;
vec2 v_texcoord, v_texcoord1, v_texcoord2, v_texcoord3;

vec4 packed_varying(int band)
{
    return texelFetch(glshot_backEnd, ivec2(gl_FragCoord.xy) + ivec2(0, band * VARYING_ROWS), 0);
}

// Then come the maps' values, as src/render/visibility/raster/sampler.h has them.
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
    UNPACK_VARYINGS
}

#else
in vec4 v_color, v_tangent;
in vec3 v_offset; // from the camera
in vec3 v_normal;
in vec2 v_texcoord, v_texcoord1, v_texcoord2, v_texcoord3;

void load_varyings() {}
#endif

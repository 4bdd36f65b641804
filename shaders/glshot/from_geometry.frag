#version 300 es
// One channel, from the step that finds the nearest surfaces.
#include "camera.glsl"

uniform sampler2D u_geometry, u_nearest;
out vec4 value;

// A user's shader cannot give its own depth, so that comes from the depth buffer.
float from_depth_buffer()
{
    float z = texelFetch(u_nearest, TARGET_TEXEL, 0).r * 2.0 - 1.0;
    float scale = u_projectionMatrix[2][2], offset = u_projectionMatrix[3][2];
    return is_orthographic() ? (offset - z) / scale : offset / (z + scale);
}

void main()
{
    vec4 found = texelFetch(u_geometry, TARGET_TEXEL, 0);
#if defined(DEPTH)
    value = vec4(vec3(found.r == -1.0 ? from_depth_buffer() : found.r), 1.0);
#elif defined(MASK)
    value = vec4(vec3(found.a), 1.0);
#elif defined(ID)
    value = vec4(vec3(found.g / 65535.0), 1.0);
#else
    value = found;
#endif
}

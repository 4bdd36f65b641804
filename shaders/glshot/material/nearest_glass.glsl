// What glass shows leaves out the nearest glass, and all that is in front of it.
#include "../camera.glsl"

uniform sampler2D u_nearest; // that glass's depth

bool is_before_glass()
{
#ifdef TESTS_NEAREST
    float nearest = texelFetch(u_nearest, TARGET_TEXEL, 0).r;
#ifdef TRANSMISSION
    // This may be the nearest glass itself, seen at another of the pixel's samples.
    return gl_FragCoord.z < nearest + 2.0 * fwidth(gl_FragCoord.z) + 1e-6;
#else
    return nearest < 1.0 && gl_FragCoord.z < nearest;
#endif
#else
    return false;
#endif
}

#version 300 es
// What the material has to say other than its light. GEOMETRY finds the nearest surface; NORMAL and ALBEDO keep to that.
#include "normal.glsl"

uniform float glshot_id;
uniform mat3 glshot_worldMatrix;
uniform sampler2D u_nearest;
out vec4 value;

void main()
{
    load_varyings();
    vec4 base = base_colour();
#if defined(GEOMETRY)
    value = vec4(-(mat3(u_viewMatrix) * v_offset).z, glshot_id, 0.0, 1.0);
#elif defined(NORMAL)
    value = vec4(normalize(glshot_worldMatrix * shading_normal(find_geometry(view_direction()))), 1.0);
#else
    value = vec4(base.rgb, 1.0);
#endif
#ifdef TESTS_NEAREST
    float nearest = texelFetch(u_nearest, TARGET_TEXEL, 0).r;
    if (abs(gl_FragCoord.z - nearest) > 1e-6 + 0.01 * fwidth(gl_FragCoord.z))
        discard;
#endif
#if defined(TRANSLUCENT)
    // A surface that is faint all over is still there. Where its map or its vertices take most of that away, it is not.
    if (base.a <= 0.5 * u_color.a)
        discard;
#endif
    cut_out(base.a);
}

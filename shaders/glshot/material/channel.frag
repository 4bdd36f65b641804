#version 300 es
// What the material has to say other than its light. GEOMETRY, NORMAL and ALBEDO are the locations of those that are
// wanted. Without GEOMETRY, it keeps to the nearest surfaces that an earlier step has found.
// src/render/visibility/geometry.c does the same on the CPU.
#include "normal.glsl"

uniform float glshot_id;
uniform mat3 glshot_normalFrame;
uniform sampler2D u_nearest;
#ifdef GEOMETRY
layout(location = GEOMETRY) out vec4 geometry_value;
#endif
#ifdef NORMAL
layout(location = NORMAL) out vec4 normal_value;
#endif
#ifdef ALBEDO
layout(location = ALBEDO) out vec4 albedo_value;
#endif

void main()
{
    vec4 base = base_colour();
#ifdef GEOMETRY
    geometry_value = vec4(-(mat3(u_viewMatrix) * v_offset).z, glshot_id, 0.0, 1.0);
#endif
#ifdef NORMAL
    normal_value = vec4(normalize(glshot_normalFrame * shading_normal(find_geometry(view_direction()))), 1.0);
#endif
#ifdef ALBEDO
    albedo_value = vec4(base.rgb, 1.0);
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

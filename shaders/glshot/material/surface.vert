#version 300 es
// The vertex shader of the built-in material.
#include "../colour.glsl"
#include "relief.glsl"

// Each attribute is declared only if it is read, since not every linker drops the others.
in vec4 a_position;
#if defined(NORMALS) || defined(GLSHOT_LATLONG)
in vec3 a_normal;
#endif
#ifdef TANGENTS
in vec4 a_tangent;
#endif
#ifdef COLORS
in vec4 a_color;
#endif
#ifdef TEXCOORD
in vec2 a_texcoord;
#endif
#ifdef TEXCOORD1
in vec2 a_texcoord1;
#endif
#ifdef TEXCOORD2
in vec2 a_texcoord2;
#endif
#ifdef TEXCOORD3
in vec2 a_texcoord3;
#endif
#ifdef INSTANCED
#define PER_INSTANCE in
#else
#define PER_INSTANCE uniform
#endif
PER_INSTANCE mat4 glshot_modelMatrix, glshot_modelViewProjectionMatrix;
PER_INSTANCE mat3 glshot_modelNormalMatrix;
uniform vec3 u_camera;
uniform vec2 u_resolution;
uniform float u_pointCount, u_pointSize, u_cloudCount;

// The linker drops those that the fragment shader does not read.
out vec4 v_color, v_tangent;
out vec3 v_offset, v_normal;
out vec2 v_texcoord, v_texcoord1, v_texcoord2, v_texcoord3;
#ifdef LAYERS
invariant gl_Position; // two programs must find the same depths
#endif

void main()
{
#ifdef GLSHOT_LATLONG
    vec4 point = vec4(a_normal * a_position.z, 1.0);
#else
    vec4 point = a_position;
#endif
    gl_Position = glshot_modelViewProjectionMatrix * point;
    v_offset = (glshot_modelMatrix * point).xyz - u_camera;
#ifdef NORMALS
    v_normal = glshot_modelNormalMatrix * a_normal;
#endif
#ifdef TANGENTS
    v_tangent = vec4(mat3(glshot_modelMatrix) * a_tangent.xyz, a_tangent.w * sign(determinant(mat3(glshot_modelMatrix))));
#endif
#ifdef TEXCOORD
    v_texcoord = a_texcoord;
#endif
#ifdef TEXCOORD1
    v_texcoord1 = a_texcoord1;
#endif
#ifdef TEXCOORD2
    v_texcoord2 = a_texcoord2;
#endif
#ifdef TEXCOORD3
    v_texcoord3 = a_texcoord3;
#endif
#if defined(RELIEF)
    v_color = vec4(relief_colour(gl_Position, -dot(transpose(mat3(u_viewMatrix))[2], v_offset)), 1.0);
#elif defined(COLORS) && defined(LINEAR_COLORS)
    v_color = a_color;
#elif defined(COLORS)
    v_color = vec4(from_srgb(a_color.rgb), a_color.a);
#endif
#if defined(POINT_DEPTH)
    // Large enough to leave no gaps even among random points.
    gl_PointSize = clamp(2.8 * u_resolution.y * inversesqrt(u_cloudCount), 2.0, 6.0);
#elif defined(POINTS)
    // Large enough for a scanned surface to close up.
    float size = floor(clamp(1.6 * u_resolution.y * inversesqrt(u_pointCount), 2.0, 2.0 + u_resolution.y / 100.0));
    gl_PointSize = u_pointSize > 0.0 ? u_pointSize : size;
#endif
}

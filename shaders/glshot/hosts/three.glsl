// Goes before both stages of a three.js ShaderMaterial, with no shadows, fog, clipping planes or tone mapping.
#if __VERSION__ >= 130
#define texture2D texture
#define textureCube texture
#define texture2DProj textureProj
#define texture2DLodEXT textureLod
#define textureCubeLodEXT textureLod
#define texture2DProjLodEXT textureProjLod
#define texture2DGradEXT textureGrad
#define textureCubeGradEXT textureGrad
#define texture2DProjGradEXT textureProjGrad
#define gl_FragDepthEXT gl_FragDepth
#ifdef GLSHOT_VERTEX
#define attribute in
#define varying out
#else
#define varying in
#if defined(GLSHOT_NEEDS_gl_FragColor) || defined(GLSHOT_NEEDS_pc_fragColor)
#define gl_FragColor pc_fragColor
layout(location = 0) out vec4 pc_fragColor;
#endif
#endif
#endif

// The host writes these into the text.
#define NUM_CLIPPING_PLANES 0
#define UNION_CLIPPING_PLANES 0
#define NUM_DIR_LIGHT_SHADOWS 0
#define NUM_LIGHT_PROBE_GRIDS 0
#define NUM_POINT_LIGHT_SHADOWS 0
#define NUM_RECT_AREA_LIGHTS 0
#define NUM_SPOT_LIGHT_COORDS 0
#define NUM_SPOT_LIGHT_MAPS 0
#define NUM_SPOT_LIGHT_SHADOWS 0
#define NUM_SPOT_LIGHT_SHADOWS_WITH_MAPS 0
#define NUM_SUN_LIGHTS 0
#define NUM_SUN_LIGHT_SHADOWS 0
#define UNROLLED_LOOP_INDEX i

// A shader that counts lights gets one: a directional one if it can take that, and otherwise one of each kind it names.
#ifdef GLSHOT_NEEDS_NUM_DIR_LIGHTS
#define NUM_DIR_LIGHTS 1
#endif
#ifdef GLSHOT_NEEDS_NUM_HEMI_LIGHTS
#define NUM_HEMI_LIGHTS GLSHOT_OTHER_LIGHTS
#endif
#ifdef GLSHOT_NEEDS_NUM_POINT_LIGHTS
#define NUM_POINT_LIGHTS GLSHOT_OTHER_LIGHTS
#endif
#ifdef GLSHOT_NEEDS_NUM_SPOT_LIGHTS
#define NUM_SPOT_LIGHTS GLSHOT_OTHER_LIGHTS
#endif
#ifdef NUM_DIR_LIGHTS
#define GLSHOT_OTHER_LIGHTS 0
#else
#define GLSHOT_OTHER_LIGHTS 1
#endif

uniform mat4 viewMatrix;
uniform vec3 cameraPosition;
uniform bool isOrthographic;

#ifdef GLSHOT_VERTEX
uniform mat4 modelMatrix;
uniform mat4 modelViewMatrix;
uniform mat4 projectionMatrix;
uniform mat3 normalMatrix;
attribute vec3 position;
attribute vec3 normal;
attribute vec2 uv;
#ifdef GLSHOT_NEEDS_uv1
attribute vec2 uv1;
#endif
#ifdef GLSHOT_NEEDS_tangent
attribute vec4 tangent;
#endif
#if defined(GLSHOT_NEEDS_color) && defined(USE_COLOR_ALPHA)
attribute vec4 color;
#elif defined(GLSHOT_NEEDS_color)
attribute vec3 color;
#endif
#ifdef GLSHOT_NEEDS_instanceMatrix
uniform mat4 instanceMatrix;
#endif
#else
#define OPAQUE

// Each is left out for a shader that brings its own, as those for older releases do.
#ifdef GLSHOT_NEEDS_luminance
float luminance(vec3 rgb) { return dot(rgb, vec3(0.2126, 0.7152, 0.0722)); }
#endif
#ifdef GLSHOT_NEEDS_LinearTransferOETF
#define LinearTransferOETF vec4
#endif
#ifdef GLSHOT_NEEDS_sRGBTransferEOTF
vec4 sRGBTransferEOTF(vec4 encoded)
{
    vec3 curve = pow(max((encoded.rgb + 0.055) / 1.055, 0.0), vec3(2.4));
    return vec4(mix(encoded.rgb / 12.92, curve, step(0.04045, encoded.rgb)), encoded.a);
}
#endif
#ifdef GLSHOT_NEEDS_sRGBTransferOETF
#define sRGBTransferOETF linearToOutputTexel
#endif
vec4 linearToOutputTexel(vec4 light)
{
    vec3 curve = 1.055 * pow(max(light.rgb, 0.0), vec3(1.0 / 2.4)) - 0.055;
    return vec4(mix(light.rgb * 12.92, curve, step(0.0031308, light.rgb)), light.a);
}
#endif

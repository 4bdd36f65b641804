// A surface's normal or position in eye space, or with neither macro just its depth. It has no version, since it goes
// with a user's vertex shader.
precision highp float;

#if __VERSION__ >= 130
#define GLSHOT_IN in
out vec4 glshot_colour;
#else
#define GLSHOT_IN varying
#define glshot_colour gl_FragColor
#endif

#if defined(GLSHOT_NORMAL) && defined(MODEL_VERTEX_NORMAL)
uniform mat4 glshot_viewMatrix;
GLSHOT_IN vec3 v_normal;
#elif defined(GLSHOT_POSITION)
uniform mat4 u_inverseProjectionMatrix;
uniform vec2 glshot_resolution;
#endif

void main()
{
    vec3 value = vec3(0.0, 0.0, 1.0);
#if defined(GLSHOT_NORMAL) && defined(MODEL_VERTEX_NORMAL)
    value = normalize((glshot_viewMatrix * vec4(v_normal, 0.0)).xyz);
#elif defined(GLSHOT_POSITION)
    vec3 device = vec3(gl_FragCoord.xy / glshot_resolution, gl_FragCoord.z) * 2.0 - 1.0;
    value = (u_inverseProjectionMatrix * vec4(device, 1.0)).xyz / gl_FragCoord.w;
#endif
    glshot_colour = vec4(value, 1.0);
}

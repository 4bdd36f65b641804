// Serves a fragment shader that comes alone, in whatever dialect that is. GLSHOT_DECLARATIONS declares the inputs that
// the fragment shader has, and GLSHOT_ASSIGNMENTS fills each from a function below.
#if __VERSION__ >= 130
#define GLSHOT_IN in
#define GLSHOT_OUT out
#else
#define GLSHOT_IN attribute
#define GLSHOT_OUT varying
#endif

GLSHOT_IN vec4 a_position;
GLSHOT_IN vec3 a_normal;
GLSHOT_IN vec2 a_texcoord;
GLSHOT_IN vec4 a_color;
GLSHOT_DECLARATIONS

#ifdef GLSHOT_FULLSCREEN
#define glshot_modelMatrix mat4(1.0)
#define glshot_modelNormalMatrix mat3(1.0)
#define glshot_modelViewProjectionMatrix mat4(1.0)
#else
// Under names of their own, since the fragment shader may declare the usual ones with other types.
uniform mat4 glshot_modelMatrix;
uniform mat3 glshot_modelNormalMatrix;
uniform mat4 glshot_modelViewProjectionMatrix;
#endif

vec4 glshot_point()
{
#ifdef GLSHOT_LATLONG
    return vec4(a_normal * a_position.z, 1.0);
#else
    return a_position;
#endif
}

vec4 glshot_position() { return glshot_modelMatrix * glshot_point(); }
vec4 glshot_normal() { return vec4(normalize(glshot_modelNormalMatrix * a_normal), 0.0); }
vec4 glshot_texcoord() { return vec4(a_texcoord, 0.0, 1.0); }
vec4 glshot_color() { return a_color; }

// A linker may keep an attribute that is never read, and this one takes time to make.
#ifdef GLSHOT_TANGENT
GLSHOT_IN vec4 a_tangent;
vec4 glshot_tangent() { return vec4(normalize((glshot_modelMatrix * vec4(a_tangent.xyz, 0.0)).xyz), a_tangent.w); }
#endif

#ifdef GLSHOT_SURFACE
// glslsandbox's surfacePosition: centred on zero, and one unit high.
uniform float glshot_aspect;
vec4 glshot_surface() { return vec4((a_texcoord - 0.5) * vec2(glshot_aspect, 1.0), 0.0, 1.0); }
#endif

#ifdef GLSHOT_LIGHT_COORD
// glslViewer's place in its shadow map.
uniform mat4 u_lightMatrix;
vec4 glshot_lightCoord() { return u_lightMatrix * glshot_position(); }
#endif

void main()
{
    GLSHOT_ASSIGNMENTS
    gl_PointSize = 1.0;
    gl_Position = glshot_modelViewProjectionMatrix * glshot_point();
}

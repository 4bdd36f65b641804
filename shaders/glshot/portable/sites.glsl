// Goes before a stage that has sites, and before the functions that they call.
uniform vec4 glshot_instrumentation;

bool glshot_isOn(float site) { return site >= glshot_instrumentation.x && site < glshot_instrumentation.y; }

// Each makes a function of vectors from one of their components.
#define GLSHOT_OF_ONE(f, T2, T3, T4) \
    T2 f(T2 a, float s) { return T2(f(a.x, s), f(a.y, s)); } \
    T3 f(T3 a, float s) { return T3(f(a.xy, s), f(a.z, s)); } \
    T4 f(T4 a, float s) { return T4(f(a.xy, s), f(a.zw, s)); }

#define GLSHOT_OF_MATRIX(f, M, columns) M f(M m, float s) { for (int i = 0; i < columns; i++) m[i] = f(m[i], s); return m; }
#if __VERSION__ >= 120
#define GLSHOT_OF_OBLONGS(f) \
    GLSHOT_OF_MATRIX(f, mat2x3, 2) GLSHOT_OF_MATRIX(f, mat2x4, 2) GLSHOT_OF_MATRIX(f, mat3x2, 3) \
    GLSHOT_OF_MATRIX(f, mat3x4, 3) GLSHOT_OF_MATRIX(f, mat4x2, 4) GLSHOT_OF_MATRIX(f, mat4x3, 4)
#else
#define GLSHOT_OF_OBLONGS(f)
#endif
#define GLSHOT_OF_MATRICES(f) GLSHOT_OF_MATRIX(f, mat2, 2) GLSHOT_OF_MATRIX(f, mat3, 3) GLSHOT_OF_MATRIX(f, mat4, 4) GLSHOT_OF_OBLONGS(f)
#define GLSHOT_OF_FLOATS(f) GLSHOT_OF_ONE(f, vec2, vec3, vec4) GLSHOT_OF_MATRICES(f)

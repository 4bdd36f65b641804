// Rounds to the nearest float of 16 bits, with ties to even. Adding 2^13 times a number leaves room for only 11 of its
// bits, and adding a half for none below 2^-24. Each step is exact but that sum, so it is the same with or without fused
// multiplication. The uniform's 1 keeps the compiler from cancelling the two terms.
#define GLSHOT_HALF(T) \
    T glshot_half(T x, float site) { \
        float on = float(site >= glshot_instrumentation.x && site < glshot_instrumentation.y); \
        T size = abs(x), carrier = clamp(size * 8192.0, 0.5, 1073741824.0) * on; \
        return ((size + carrier) * glshot_instrumentation.w - carrier) * sign(x) / step(min(size, 65536.0) * on, T(65519.998)); }
GLSHOT_HALF(float) GLSHOT_HALF(vec2) GLSHOT_HALF(vec3) GLSHOT_HALF(vec4) GLSHOT_OF_MATRICES(glshot_half)

#if __VERSION__ >= 300
int glshot_half(int x, float site) { return glshot_isOn(site) ? x << 16 >> 16 : x; }
uint glshot_half(uint x, float site) { return glshot_isOn(site) ? x & 65535u : x; }
GLSHOT_OF_ONE(glshot_half, uvec2, uvec3, uvec4)
#else
int glshot_half(int x, float site) { return glshot_isOn(site) ? x - 65536 * int(floor(float(x) / 65536.0 + 0.5)) : x; }
#endif
GLSHOT_OF_ONE(glshot_half, ivec2, ivec3, ivec4)

#define GLSHOT_SQUARING(T) \
    float glshot_half_length(T v, float s) { return glshot_half(sqrt(glshot_half(dot(v, v), s)), s); } \
    float glshot_half_distance(T a, T b, float s) { return glshot_half_length(glshot_half(a - b, s), s); } \
    T glshot_half_normalize(T v, float s) { return glshot_half(v * inversesqrt(glshot_half(dot(v, v), s)), s); }
GLSHOT_SQUARING(float) GLSHOT_SQUARING(vec2) GLSHOT_SQUARING(vec3) GLSHOT_SQUARING(vec4)

int glshot_spent = 0;
bool glshot_isSpent() { return ++glshot_spent > 10000; }

// Each gives the driver's own answer, or where there is none, one of two that another driver might give.
#define GLSHOT_ANSWER(own, undefined, first, second) \
    ((undefined) && glshot_isOn(site) ? (glshot_instrumentation.z == 0.0 ? (first) : (second)) : (own))
#define GLSHOT_NAN sqrt(-glshot_instrumentation.w)

#define GLSHOT_OF_TWO(f, T2, T3, T4) \
    T2 f(T2 a, T2 b, float s) { return T2(f(a.x, b.x, s), f(a.y, b.y, s)); } \
    T3 f(T3 a, T3 b, float s) { return T3(f(a.xy, b.xy, s), f(a.z, b.z, s)); } \
    T4 f(T4 a, T4 b, float s) { return T4(f(a.xy, b.xy, s), f(a.zw, b.zw, s)); }
#define GLSHOT_OF_THREE(f) \
    vec2 f(vec2 a, vec2 b, vec2 c, float s) { return vec2(f(a.x, b.x, c.x, s), f(a.y, b.y, c.y, s)); } \
    vec3 f(vec3 a, vec3 b, vec3 c, float s) { return vec3(f(a.xy, b.xy, c.xy, s), f(a.z, b.z, c.z, s)); } \
    vec4 f(vec4 a, vec4 b, vec4 c, float s) { return vec4(f(a.xy, b.xy, c.xy, s), f(a.zw, b.zw, c.zw, s)); }
#define GLSHOT_DOMAIN(f, own, undefined, second) \
    float f(float x, float site) { return GLSHOT_ANSWER(own(x), undefined, GLSHOT_NAN, second); } GLSHOT_OF_ONE(f, vec2, vec3, vec4)

GLSHOT_DOMAIN(glshot_sqrt, sqrt, x < 0.0, sqrt(-x))
GLSHOT_DOMAIN(glshot_asin, asin, abs(x) > 1.0, sign(x) * 1.5707964)
GLSHOT_DOMAIN(glshot_acos, acos, abs(x) > 1.0, x < 0.0 ? 3.1415927 : 0.0)

// At the pole, every driver gives infinity or a number that is far from zero.
#define GLSHOT_POLE(f, own, undefined, pole, far, second) \
    float f(float x, float site) { return GLSHOT_ANSWER(own(x), undefined, (pole) ? (far) : GLSHOT_NAN, (pole) ? own(x) : (second)); } \
    GLSHOT_OF_ONE(f, vec2, vec3, vec4)

GLSHOT_POLE(glshot_inversesqrt, inversesqrt, x <= 0.0, x == 0.0, 1.0e19, inversesqrt(-x))
GLSHOT_POLE(glshot_log, log, x <= 0.0, x == 0.0, -88.0, log(-x))
GLSHOT_POLE(glshot_log2, log2, x <= 0.0, x == 0.0, -127.0, log2(-x))

float glshot_pow(float x, float y, float site) { return GLSHOT_ANSWER(pow(x, y), x < 0.0 || (x == 0.0 && y <= 0.0), GLSHOT_NAN, x < 0.0 ? pow(-x, y) : 1.0); }
float glshot_atan(float y, float x, float site) { return GLSHOT_ANSWER(atan(y, x), x == 0.0 && y == 0.0, GLSHOT_NAN, 0.0); }
float glshot_mod(float x, float y, float site) { return GLSHOT_ANSWER(mod(x, y), y == 0.0, GLSHOT_NAN, x); }
float glshot_clamp(float x, float low, float high, float site) { return GLSHOT_ANSWER(clamp(x, low, high), low > high, low, high); }
// A half in the site lets the edges be equal.
float glshot_smoothstep(float a, float b, float x, float site) { return GLSHOT_ANSWER(smoothstep(a, b, x), a > b || (a == b && fract(site) == 0.0), float(x > a), 0.0); }
GLSHOT_OF_TWO(glshot_pow, vec2, vec3, vec4) GLSHOT_OF_TWO(glshot_atan, vec2, vec3, vec4) GLSHOT_OF_TWO(glshot_mod, vec2, vec3, vec4)
GLSHOT_OF_THREE(glshot_clamp) GLSHOT_OF_THREE(glshot_smoothstep)

#define GLSHOT_WITH_SCALARS(T) \
    T glshot_mod(T x, float y, float s) { return glshot_mod(x, T(y), s); } \
    T glshot_clamp(T x, float low, float high, float s) { return glshot_clamp(x, T(low), T(high), s); } \
    T glshot_smoothstep(float a, float b, T x, float s) { return glshot_smoothstep(T(a), T(b), x, s); }
GLSHOT_WITH_SCALARS(vec2) GLSHOT_WITH_SCALARS(vec3) GLSHOT_WITH_SCALARS(vec4)

#define GLSHOT_NORMALIZE(T) T glshot_normalize(T v, float site) { return GLSHOT_ANSWER(normalize(v), dot(v, v) == 0.0, T(GLSHOT_NAN), T(0.0)); }
GLSHOT_NORMALIZE(float) GLSHOT_NORMALIZE(vec2) GLSHOT_NORMALIZE(vec3) GLSHOT_NORMALIZE(vec4)

// The rest change an operand for which there is no answer into one for which there is.
int glshot_index(int i, int count, float site) { return GLSHOT_ANSWER(i, i < 0 || i >= count, 0, count - 1); }
int glshot_divisor(int x, float site) { return GLSHOT_ANSWER(x, x == 0, 1, 32767); }
GLSHOT_OF_TWO(glshot_index, ivec2, ivec3, ivec4) GLSHOT_OF_ONE(glshot_divisor, ivec2, ivec3, ivec4)

#if __VERSION__ >= 130
GLSHOT_DOMAIN(glshot_acosh, acosh, x < 1.0, 0.0)
GLSHOT_POLE(glshot_atanh, atanh, abs(x) >= 1.0, abs(x) == 1.0, x * 44.0, sign(x) * 44.0)

float glshot_round(float x, float site) { return GLSHOT_ANSWER(round(x), fract(x) == 0.5, roundEven(x), x + sign(x) * 0.5); }
float glshot_unsigned(float x, float site) { return GLSHOT_ANSWER(x, x <= -1.0, 0.0, -x); }
int glshot_natural(int x, float site) { return GLSHOT_ANSWER(x, x < 0, -x, x & 0x7fffffff); }
uint glshot_divisor(uint x, float site) { return GLSHOT_ANSWER(x, x == 0u, 1u, 32767u); }
uint glshot_shift(uint x, float site) { return GLSHOT_ANSWER(x, x > 31u, x & 31u, 31u); }
int glshot_shift(int x, float site) { return int(glshot_shift(uint(x), site)); }
GLSHOT_OF_ONE(glshot_round, vec2, vec3, vec4) GLSHOT_OF_FLOATS(glshot_unsigned) GLSHOT_OF_ONE(glshot_natural, ivec2, ivec3, ivec4)
GLSHOT_OF_ONE(glshot_divisor, uvec2, uvec3, uvec4) GLSHOT_OF_ONE(glshot_shift, ivec2, ivec3, ivec4) GLSHOT_OF_ONE(glshot_shift, uvec2, uvec3, uvec4)
#endif

/* Directions and colours of three values, in a float4 whose fourth lane is 0. The names are GLSL's. */
#pragma once

#include <math.h>

#include "base/system/simd.h"

INLINED float4 xyz(float4 v)
{
    return (float4)((int4)v & (int4){-1, -1, -1, 0});
}

INLINED float4 grey(float value)
{
    return (float4){value, value, value, 0};
}

INLINED float dot(float4 a, float4 b)
{
    float4 products = a * b;
    return products[0] + products[1] + products[2];
}

INLINED float4 cross(float4 a, float4 b)
{
    float4 turned = a * __builtin_shufflevector(b, b, 1, 2, 0, 3) - __builtin_shufflevector(a, a, 1, 2, 0, 3) * b;
    return __builtin_shufflevector(turned, turned, 1, 2, 0, 3);
}

INLINED float length(float4 v)
{
    return sqrtf(dot(v, v));
}

INLINED float4 unit_or(float4 v, float4 otherwise)
{
    float square = dot(v, v);
    return square > 1e-36F ? v * (1 / sqrtf(square)) : otherwise;
}

/* These give b where a is NaN, and unlike fminf and fmaxf are one instruction. */
INLINED float lesser(float a, float b)
{
    return a < b ? a : b;
}

INLINED float greater(float a, float b)
{
    return a > b ? a : b;
}

INLINED float clamp(float value, float low, float high)
{
    return lesser(greater(value, low), high);
}

INLINED float smoothstep(float low, float high, float value)
{
    float t = clamp((value - low) / (high - low), 0, 1);
    return t * t * (3 - 2 * t);
}

INLINED float max3(float4 v)
{
    return greater(greater(v[0], v[1]), v[2]);
}

INLINED float min3(float4 v)
{
    return lesser(lesser(v[0], v[1]), v[2]);
}

INLINED float mean3(float4 v)
{
    return (v[0] + v[1] + v[2]) * (1.0F / 3);
}

INLINED float4 mix(float4 a, float4 b, float share)
{
    return a + (b - a) * share;
}

INLINED float4 load3(const float *values)
{
    return (float4){values[0], values[1], values[2], 0};
}

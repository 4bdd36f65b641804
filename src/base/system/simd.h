/* Vectors of four, which every CPU has. They hold one pixel's four values, or one value of four pixels. */
#pragma once

#include <stdint.h>

typedef float float4 __attribute__((vector_size(16)));
typedef int32_t int4 __attribute__((vector_size(16)));
typedef uint32_t uint4 __attribute__((vector_size(16)));

/* For a function whose arguments are constants at each call, or that is part of a VECTORISED one. */
#define INLINED static inline __attribute__((always_inline))

/* A mask has all the bits of a lane set or none, as a comparison gives it. */
INLINED int4 int4_select(int4 mask, int4 set, int4 clear)
{
    return (set & mask) | (clear & ~mask);
}

INLINED float4 float4_select(int4 mask, float4 set, float4 clear)
{
    return (float4)int4_select(mask, (int4)set, (int4)clear);
}

INLINED float4 float4_splat(float value)
{
    return (float4){value, value, value, value};
}

INLINED float4 float4_abs(float4 v)
{
    return (float4)((int4)v & INT32_MAX);
}

/* Gives b where a is NaN. */
INLINED float4 float4_max(float4 a, float4 b)
{
    return float4_select(a > b, a, b);
}

/* From 0 to 1; NaN gives 0. */
INLINED float4 float4_saturate(float4 v)
{
    v = float4_max(v, float4_splat(0));
    return float4_select(v < 1, v, float4_splat(1));
}

/* From 0 to `top`, which is 255 or 65535. The sum leaves the nearest whole number in the low bits. */
INLINED int4 float4_to_levels(float4 values, int top)
{
    return (int4)(float4_saturate(values) * (float)top + 0x1p23F) & top;
}

INLINED float float4_max_lanes(float4 v)
{
    v = float4_max(v, __builtin_shufflevector(v, v, 2, 3, 0, 1));
    return v[0] > v[1] ? v[0] : v[1];
}

INLINED int32_t int4_or_lanes(int4 v)
{
    v |= __builtin_shufflevector(v, v, 2, 3, 0, 1);
    return v[0] | v[1];
}

INLINED void float4_transpose(const float4 rows[4], float4 out[4])
{
    float4 low[] = {__builtin_shufflevector(rows[0], rows[1], 0, 4, 1, 5),
                    __builtin_shufflevector(rows[2], rows[3], 0, 4, 1, 5)};
    float4 high[] = {__builtin_shufflevector(rows[0], rows[1], 2, 6, 3, 7),
                     __builtin_shufflevector(rows[2], rows[3], 2, 6, 3, 7)};
    out[0] = __builtin_shufflevector(low[0], low[1], 0, 1, 4, 5);
    out[1] = __builtin_shufflevector(low[0], low[1], 2, 3, 6, 7);
    out[2] = __builtin_shufflevector(high[0], high[1], 0, 1, 4, 5);
    out[3] = __builtin_shufflevector(high[0], high[1], 2, 3, 6, 7);
}

/* Low-discrepancy numbers, and what turns them into directions. */
#pragma once

#include <stdbool.h>

#include "base/graphics/vectors.h"

#define PI ((float)M_PI)
#define BELOW_ONE 0x1.fffffep-1F

/* Chris Wellons's "lowbias32". */
INLINED uint32_t sampling_hash(uint32_t seed, uint32_t value)
{
    uint32_t x = seed + value * 0x9e3779b9U;
    x = (x ^ x >> 16) * 0x7feb352dU;
    x = (x ^ x >> 15) * 0x846ca68bU;
    return x ^ x >> 16;
}

INLINED uint4 reverse_bits(uint4 x)
{
    x = x << 16 | x >> 16;
    x = (x & 0x00ff00ffU) << 8 | (x >> 8 & 0x00ff00ffU);
    x = (x & 0x0f0f0f0fU) << 4 | (x >> 4 & 0x0f0f0f0fU);
    x = (x & 0x33333333U) << 2 | (x >> 2 & 0x33333333U);
    return (x & 0x55555555U) << 1 | (x >> 1 & 0x55555555U);
}

/* Flips each bit by a hash of those below it, which is Owen's scrambling of the reversed number. The form is Laine and
 * Karras's, with Nathan Vegdahl's constants. */
INLINED uint4 scramble(uint4 x, uint4 seed)
{
    x ^= x * 0x3d20adeaU;
    x = (x + seed) * (seed >> 16 | 1);
    x ^= x * 0x05526c56U;
    return x ^ x * 0x53a22864U;
}

/* A sample's number, in the form that sampling_sobol takes. */
INLINED uint32_t sampling_index(uint32_t number)
{
    return reverse_bits((uint4){number})[0];
}

/* Two points of the first two dimensions of Sobol's sequence, shuffled and scrambled as Burley does it. Over any
 * aligned power of two of samples, each is stratified. They are independent of each other, and of other seeds'. */
INLINED float4 sampling_sobol(uint32_t index, uint32_t seed)
{
    uint4 seeds = (seed ^ (uint4){0x68bc21ebU, 0x02e5be93U, 0x967a889bU, 0x368cc8b7U}) * 0x7feb352dU;
    seeds ^= seeds >> 15;
    uint4 shuffles = __builtin_shufflevector(seeds, seeds, 0, 0, 2, 2) * 0x846ca68bU;
    uint4 x = reverse_bits(scramble((uint4){0} + index, shuffles ^ shuffles >> 16));
    /* The second dimension's matrix is Pascal's triangle. */
    const uint4 second = {0, UINT32_MAX, 0, UINT32_MAX};
    x ^= x >> 1 & (second & 0x55555555U);
    x ^= x >> 2 & (second & 0x33333333U);
    x ^= x >> 4 & (second & 0x0f0f0f0fU);
    x ^= x >> 8 & (second & 0x00ff00ffU);
    x ^= x >> 16 & second;
    return __builtin_convertvector((int4)(reverse_bits(scramble(x, seeds)) >> 8), float4) * 0x1p-24F;
}

/* The cosine and sine of a share of a full turn, from 0 to 1, in the first two lanes. They are within 0.000001. */
INLINED float4 sampling_circle(float turns)
{
    float4 x = (float4){0.75F, 0.5F} - turns; /* of the sine, from -0.5 to 0.75 */
    x = float4_select(x > 0.25F, 0.5F - x, float4_select(x < -0.25F, -0.5F - x, x)) * (float4){-2 * PI, 2 * PI};
    float4 s = x * x;
    return x * (1 + s * (-1.0F / 6 + s * (1.0F / 120 + s * (-1.0F / 5040 + s * (1.0F / 362880 - s * 2.5052108e-8F)))));
}

/* A unit vector with that z. */
INLINED float4 sampling_at_height(float z, float turns)
{
    return sampling_circle(turns) * sqrtf(greater(1 - z * z, 0)) + (float4){0, 0, z};
}

/* Veach's power heuristic: the weight of a sample that was drawn with the first of two densities. */
INLINED float sampling_weight(float density, float other)
{
    float ratio = other / density;
    return 1 / (1 + ratio * ratio);
}

/* Systematic sampling: with one number below 1, takes each of a run of things with its own chance. Of chances that add
 * up to 1, just one is taken. */
INLINED bool sampling_takes(float *next, float chance)
{
    bool taken = *next < chance;
    *next += taken ? 1 - chance : -chance;
    return taken;
}

/* Choosing among weighted things with one number, in a way that keeps a sequence's stratification. */
#pragma once

#include "base/graphics/vectors.h"
#include "base/memory.h"

struct distribution {
    const float *cumulative; /* count + 1, from 0 to 1 */
    const uint32_t *guide;   /* for each of `count` equal steps, the first thing that it reaches */
    uint32_t count;
    float total; /* of the weights. If it is 0, nothing may be chosen. */
};

/* Its arrays belong to the arena. */
struct distribution distribution_make(const float *weights, size_t count, struct arena *arena);

INLINED float distribution_chance(const struct distribution *distribution, uint32_t index)
{
    return distribution->cumulative[index + 1] - distribution->cumulative[index];
}

/* Takes a number below 1, and leaves in it how far into the chosen thing's share it lay. */
INLINED uint32_t distribution_choose(const struct distribution *distribution, float *u)
{
    uint32_t index = distribution->guide[(uint32_t)((double)*u * distribution->count)];
    while (distribution->cumulative[index + 1] <= *u)
        index++;
    *u = lesser((*u - distribution->cumulative[index]) / distribution_chance(distribution, index), 0x1.fffp-1F);
    return index;
}

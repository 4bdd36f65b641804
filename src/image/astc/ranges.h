/* ASTC's ranges of integers, which UASTC has too: some low bits, and perhaps a trit or a quint above them. */
#pragma once

#include "base/system/simd.h"

/* A block, with its first bit lowest. */
typedef unsigned __int128 bits128;

INLINED unsigned bits_at(bits128 bits, int first, int count)
{
    return (unsigned)(bits >> first) & ((1U << count) - 1);
}

INLINED unsigned bits_pop(bits128 *bits, int count)
{
    unsigned value = bits_at(*bits, 0, count);
    *bits >>= count;
    return value;
}

struct range {
    int base; /* 3 for a trit, 5 for a quint, and otherwise 1 */
    int bits;
};

/* Repeats a value's bits, from the top, until there are `wanted`. */
INLINED unsigned range_replicate(unsigned value, int bits, int wanted)
{
    unsigned result = value << (wanted - bits);
    for (int filled = bits; filled < wanted; filled *= 2)
        result |= result >> filled;
    return result;
}

/* To 8 bits. `digit` is the trit or the quint. */
INLINED unsigned range_unquantise_endpoint(struct range range, unsigned digit, unsigned low)
{
    /* The specification's B is a product plus a shift of the bits above the lowest. */
    static const struct {
        uint16_t c, b_times, b_shift;
    } parameters[2][7] = {
        {{0}, {204, 0, 8}, {93, 0x116, 8}, {44, 133, 8}, {22, 65, 8}, {11, 32, 2}, {5, 16, 4}},
        {{0}, {113, 0, 8}, {54, 0x10c, 8}, {26, 130, 1}, {13, 64, 1}, {6, 32, 3}},
    };
    if (range.base == 1)
        return range_replicate(low, range.bits, 8);
    unsigned a = low & 1 ? 0x1ff : 0, upper = low >> 1, row = range.base == 5;
    unsigned b = upper * parameters[row][range.bits].b_times + (upper >> parameters[row][range.bits].b_shift);
    return (a & 0x80) | ((digit * parameters[row][range.bits].c + b) ^ a) >> 2;
}

/* A weight of only bits, to 0..64. */
INLINED unsigned range_unquantise_plain_weight(unsigned value, int bits)
{
    unsigned weight = range_replicate(value, bits, 6);
    return weight + (weight > 32);
}

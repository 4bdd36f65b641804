/* UASTC's blocks, which are a subset of ASTC's in a simpler layout. */
#include <stdbool.h>
#include <string.h>

#include "image/astc/ranges.h"
#include "image/blocks/block.h"

/* Each texel's subset, by the value of PAT. */
typedef char pattern[BLOCK_TEXELS + 1];

static const pattern two_subsets[] = {
    "0011001100110011", "0001000100010001", "1000100010001000", "0001001100110111", "1111111011101100",
    "0011011101111111", "1110110010000000", "1111111011001000", "0000000000010011", "1100100000000000",
    "0000000101111111", "1111111111101000", "1110100000000000", "1111111100000000", "0000111111111111",
    "1111111111110000", "1000111011111111", "1111111101110001", "0111001100010000", "0011000100000000",
    "0000100011001110", "1111111101110011", "1000110011001110", "0011000100010000", "1111011101110011",
    "0110011001100110", "1111000000001111", "1010101010101010", "1111000011110000", "1001001101101100",
};

static const pattern two_subsets_of_mode_7[] = {
    "0000111100000000", "0010001000100010", "1100110010000000", "0000000100110011", "1111111100001111",
    "0100010001000100", "0001001111111111", "0111001100110011", "1100000000111100", "0111011100000000",
    "0000000011101110", "1100000000001100", "0111001100000000", "0000000111111111", "1111111111110110",
    "1100110011001000", "1111111110001000", "0011011011001000", "1111011100000000",
};

static const pattern three_subsets[] = {
    "0000000011221122", "1111111100002222", "1111000000002222", "1111222200000000",
    "1120112011201120", "0112011201120112", "0211021102110211", "2000200021112111",
    "2012201220122012", "1111000022221111", "0022001100110022",
};

#define PATTERNS(table) sizeof(table) / sizeof(pattern), table

enum { MODE_SOLID = 8, MODE_COUNT = 19, MOST_SUBSETS = 3, MOST_ENDPOINTS = 18 };

static const struct mode {
    unsigned code;
    int code_bits;
    int hint_bits; /* for transcoders to other block formats */
    int channels;  /* 2 is luminance and alpha */
    struct range endpoints;
    int weight_bits, planes, subsets;
    unsigned pattern_count;
    const pattern *patterns;
} modes[MODE_COUNT] = {
    {0x01, 4, 15, 3, {3, 6}, 4, 1, 1},
    {0x35, 6, 15, 3, {1, 8}, 2, 1, 1},
    {0x1d, 5, 15, 3, {1, 4}, 3, 1, 2, PATTERNS(two_subsets)},
    {0x03, 5, 15, 3, {3, 2}, 2, 1, 3, PATTERNS(three_subsets)},
    {0x13, 5, 15, 3, {5, 3}, 2, 1, 2, PATTERNS(two_subsets)},
    {0x0b, 5, 15, 3, {1, 8}, 3, 1, 1},
    {0x1b, 5, 15, 3, {5, 5}, 2, 2, 1},
    {0x07, 5, 15, 3, {5, 3}, 2, 1, 2, PATTERNS(two_subsets_of_mode_7)},
    [MODE_SOLID] = {0x17, 5},
    {0x0f, 5, 23, 4, {1, 4}, 2, 1, 2, PATTERNS(two_subsets)},
    {0x02, 3, 17, 4, {3, 4}, 4, 1, 1},
    {0x00, 2, 17, 4, {3, 4}, 2, 2, 1},
    {0x06, 3, 17, 4, {3, 6}, 3, 1, 1},
    {0x1f, 5, 23, 4, {1, 8}, 1, 2, 1},
    {0x0d, 5, 23, 4, {1, 8}, 2, 1, 1},
    {0x05, 7, 23, 2, {1, 8}, 4, 1, 1},
    {0x15, 6, 23, 2, {1, 8}, 2, 1, 2, PATTERNS(two_subsets)},
    {0x25, 6, 23, 2, {1, 8}, 2, 2, 1},
    {0x09, 4, 15, 3, {1, 5}, 5, 1, 1},
};

static void fill(union texels *out, const uint8_t colour[4])
{
    for (int i = 0; i < BLOCK_TEXELS; i++)
        memcpy(out->bytes[i], colour, 4);
}

static void fill_with_error(union texels *out)
{
    fill(out, (const uint8_t[]){255, 0, 255, 255});
}

/* All the trits or quints come first, packed as the digits of small numbers. */
INLINED void read_endpoints(const struct mode *mode, bits128 *bits, unsigned values[MOST_ENDPOINTS])
{
    static const int trit_bits[] = {0, 2, 4, 5, 7, 8}, quint_bits[] = {0, 3, 5, 7};
    int count = 2 * mode->channels * mode->subsets, base = mode->endpoints.base, group = base == 3 ? 5 : 3;
    unsigned packed = 0;
#pragma GCC unroll 18
    for (int i = 0; i < count; i++) {
        if (base > 1 && i % group == 0)
            packed = bits_pop(bits, (base == 3 ? trit_bits : quint_bits)[count - i < group ? count - i : group]);
        values[i] = packed % (unsigned)base;
        packed /= (unsigned)base;
    }
#pragma GCC unroll 18
    for (int i = 0; i < count; i++)
        values[i] = range_unquantise_endpoint(mode->endpoints, values[i], bits_pop(bits, mode->endpoints.bits));
}

/* RGBA in four lanes of 16 bits. A channel's low and high values are next to each other. */
INLINED uint64_t colour_of(const unsigned *values, int channels)
{
    if (channels == 2)
        return values[0] * 0x100010001ULL | (uint64_t)values[2] << 48;
    return values[0] | values[2] << 16 | (uint64_t)values[4] << 32 | (uint64_t)(channels == 4 ? values[6] : 255) << 48;
}

INLINED uint64_t weigh(const uint64_t ends[2], bits128 *bits, int weight_bits, bool anchor)
{
    unsigned weight = range_unquantise_plain_weight(
        anchor ? bits_pop(bits, weight_bits - 1) : bits_pop(bits, weight_bits), weight_bits);
    return ends[0] * (64 - weight) + ends[1] * weight;
}

INLINED void decode_interpolated(const struct mode *mode, bits128 bits, union texels *out)
{
    bits >>= mode->code_bits + mode->hint_bits;
    unsigned pat = bits_pop(&bits, mode->subsets == 1 ? 0 : mode->subsets == 2 ? 5 : 4);
    unsigned second_plane = mode->planes == 2 && mode->channels > 2 ? bits_pop(&bits, 2) : 3;
    if (mode->subsets > 1 && pat >= mode->pattern_count) {
        fill_with_error(out);
        return;
    }
    unsigned values[MOST_ENDPOINTS] = {0}, seen = 0;
    uint64_t ends[MOST_SUBSETS][2] = {0}, sums[BLOCK_TEXELS], second_lane = 0xffffULL << 16 * second_plane;
    read_endpoints(mode, &bits, values);
    for (int i = 0; i < 2 * mode->subsets; i++)
        ends[i / 2][i % 2] = colour_of(&values[i / 2 * 2 * mode->channels + i % 2], mode->channels);
#pragma GCC unroll 16
    for (int i = 0; i < BLOCK_TEXELS; i++) {
        int subset = mode->subsets > 1 ? mode->patterns[pat][i] - '0' : 0;
        bool anchor = !(seen >> subset & 1); /* the first of its subset, whose top bit is 0 */
        seen |= 1U << subset;
        sums[i] = weigh(ends[subset], &bits, mode->weight_bits, anchor);
        if (mode->planes == 2)
            sums[i] = (sums[i] & ~second_lane) | (weigh(ends[subset], &bits, mode->weight_bits, anchor) & second_lane);
    }
    /* The top byte of what endpoints of 16 bits would give, each with its byte twice. */
    uint16_t lanes[BLOCK_TEXELS * 4];
    memcpy(lanes, sums, sizeof lanes);
    for (int i = 0; i < BLOCK_TEXELS * 4; i++)
        ((uint8_t *)out)[i] = (uint8_t)((uint16_t)(lanes[i] + ((uint16_t)(lanes[i] + 32) >> 8)) >> 6);
}

void block_uastc(const uint8_t *block, union texels *out)
{
    bits128 bits;
    memcpy(&bits, block, sizeof bits);
    fill_with_error(out); /* for the code that is reserved */
    /* Unrolled, so that each mode is compiled with its own constants. */
#pragma GCC unroll 19
    for (int i = 0; i < MODE_COUNT; i++) {
        if ((block[0] & ((1U << modes[i].code_bits) - 1)) != modes[i].code)
            continue;
        if (i == MODE_SOLID)
            fill(out, (const uint8_t *)&(uint32_t){(uint32_t)(bits >> modes[i].code_bits)});
        else
            decode_interpolated(&modes[i], bits, out);
    }
}

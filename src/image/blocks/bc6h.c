/* BC6H: RGB as half floats, which are interpolated as if their bits were integers. */
#include <stdbool.h>
#include <stdlib.h>

#include "image/blocks/bptc.h"
#include "image/half.h"

/* Each endpoint's channels. */
enum variable { END, R0, G0, B0, R1, G1, B1, R2, G2, B2, R3, G3, B3, VARIABLE_COUNT };

/* Some of a variable's bits. The block has `last` lowest, so where that is above `first` they are reversed. */
struct field {
    uint8_t variable, first, last;
};

/* By the mode's number. A reserved one has no subsets, and one whose endpoints are not transformed has no deltas. */
static const struct mode {
    uint8_t subsets, endpoint_bits, delta_bits[3];
    struct field fields[24];
} modes[32] = {
    // clang-format off
    [0] = {2, 10, {5, 5, 5}, {{G2, 4, 4}, {B2, 4, 4}, {B3, 4, 4}, {R0, 9, 0}, {G0, 9, 0}, {B0, 9, 0}, {R1, 4, 0},
        {G3, 4, 4}, {G2, 3, 0}, {G1, 4, 0}, {B3, 0, 0}, {G3, 3, 0}, {B1, 4, 0}, {B3, 1, 1}, {B2, 3, 0}, {R2, 4, 0},
        {B3, 2, 2}, {R3, 4, 0}, {B3, 3, 3}}},
    [1] = {2, 7, {6, 6, 6}, {{G2, 5, 5}, {G3, 4, 4}, {G3, 5, 5}, {R0, 6, 0}, {B3, 0, 0}, {B3, 1, 1}, {B2, 4, 4},
        {G0, 6, 0}, {B2, 5, 5}, {B3, 2, 2}, {G2, 4, 4}, {B0, 6, 0}, {B3, 3, 3}, {B3, 5, 5}, {B3, 4, 4}, {R1, 5, 0},
        {G2, 3, 0}, {G1, 5, 0}, {G3, 3, 0}, {B1, 5, 0}, {B2, 3, 0}, {R2, 5, 0}, {R3, 5, 0}}},
    [2] = {2, 11, {5, 4, 4}, {{R0, 9, 0}, {G0, 9, 0}, {B0, 9, 0}, {R1, 4, 0}, {R0, 10, 10}, {G2, 3, 0}, {G1, 3, 0},
        {G0, 10, 10}, {B3, 0, 0}, {G3, 3, 0}, {B1, 3, 0}, {B0, 10, 10}, {B3, 1, 1}, {B2, 3, 0}, {R2, 4, 0}, {B3, 2, 2},
        {R3, 4, 0}, {B3, 3, 3}}},
    [6] = {2, 11, {4, 5, 4}, {{R0, 9, 0}, {G0, 9, 0}, {B0, 9, 0}, {R1, 3, 0}, {R0, 10, 10}, {G3, 4, 4}, {G2, 3, 0},
        {G1, 4, 0}, {G0, 10, 10}, {G3, 3, 0}, {B1, 3, 0}, {B0, 10, 10}, {B3, 1, 1}, {B2, 3, 0}, {R2, 3, 0}, {B3, 0, 0},
        {B3, 2, 2}, {R3, 3, 0}, {G2, 4, 4}, {B3, 3, 3}}},
    [10] = {2, 11, {4, 4, 5}, {{R0, 9, 0}, {G0, 9, 0}, {B0, 9, 0}, {R1, 3, 0}, {R0, 10, 10}, {B2, 4, 4}, {G2, 3, 0},
        {G1, 3, 0}, {G0, 10, 10}, {B3, 0, 0}, {G3, 3, 0}, {B1, 4, 0}, {B0, 10, 10}, {B2, 3, 0}, {R2, 3, 0}, {B3, 1, 1},
        {B3, 2, 2}, {R3, 3, 0}, {B3, 4, 4}, {B3, 3, 3}}},
    [14] = {2, 9, {5, 5, 5}, {{R0, 8, 0}, {B2, 4, 4}, {G0, 8, 0}, {G2, 4, 4}, {B0, 8, 0}, {B3, 4, 4}, {R1, 4, 0},
        {G3, 4, 4}, {G2, 3, 0}, {G1, 4, 0}, {B3, 0, 0}, {G3, 3, 0}, {B1, 4, 0}, {B3, 1, 1}, {B2, 3, 0}, {R2, 4, 0},
        {B3, 2, 2}, {R3, 4, 0}, {B3, 3, 3}}},
    [18] = {2, 8, {6, 5, 5}, {{R0, 7, 0}, {G3, 4, 4}, {B2, 4, 4}, {G0, 7, 0}, {B3, 2, 2}, {G2, 4, 4}, {B0, 7, 0},
        {B3, 3, 3}, {B3, 4, 4}, {R1, 5, 0}, {G2, 3, 0}, {G1, 4, 0}, {B3, 0, 0}, {G3, 3, 0}, {B1, 4, 0}, {B3, 1, 1},
        {B2, 3, 0}, {R2, 5, 0}, {R3, 5, 0}}},
    [22] = {2, 8, {5, 6, 5}, {{R0, 7, 0}, {B3, 0, 0}, {B2, 4, 4}, {G0, 7, 0}, {G2, 5, 5}, {G2, 4, 4}, {B0, 7, 0},
        {G3, 5, 5}, {B3, 4, 4}, {R1, 4, 0}, {G3, 4, 4}, {G2, 3, 0}, {G1, 5, 0}, {G3, 3, 0}, {B1, 4, 0}, {B3, 1, 1},
        {B2, 3, 0}, {R2, 4, 0}, {B3, 2, 2}, {R3, 4, 0}, {B3, 3, 3}}},
    [26] = {2, 8, {5, 5, 6}, {{R0, 7, 0}, {B3, 1, 1}, {B2, 4, 4}, {G0, 7, 0}, {B2, 5, 5}, {G2, 4, 4}, {B0, 7, 0},
        {B3, 5, 5}, {B3, 4, 4}, {R1, 4, 0}, {G3, 4, 4}, {G2, 3, 0}, {G1, 4, 0}, {B3, 0, 0}, {G3, 3, 0}, {B1, 5, 0},
        {B2, 3, 0}, {R2, 4, 0}, {B3, 2, 2}, {R3, 4, 0}, {B3, 3, 3}}},
    [30] = {2, 6, {0, 0, 0}, {{R0, 5, 0}, {G3, 4, 4}, {B3, 0, 0}, {B3, 1, 1}, {B2, 4, 4}, {G0, 5, 0}, {G2, 5, 5},
        {B2, 5, 5}, {B3, 2, 2}, {G2, 4, 4}, {B0, 5, 0}, {G3, 5, 5}, {B3, 3, 3}, {B3, 5, 5}, {B3, 4, 4}, {R1, 5, 0},
        {G2, 3, 0}, {G1, 5, 0}, {G3, 3, 0}, {B1, 5, 0}, {B2, 3, 0}, {R2, 5, 0}, {R3, 5, 0}}},
    [3] = {1, 10, {0, 0, 0}, {{R0, 9, 0}, {G0, 9, 0}, {B0, 9, 0}, {R1, 9, 0}, {G1, 9, 0}, {B1, 9, 0}}},
    [7] = {1, 11, {9, 9, 9}, {{R0, 9, 0}, {G0, 9, 0}, {B0, 9, 0}, {R1, 8, 0}, {R0, 10, 10}, {G1, 8, 0}, {G0, 10, 10},
        {B1, 8, 0}, {B0, 10, 10}}},
    [11] = {1, 12, {8, 8, 8}, {{R0, 9, 0}, {G0, 9, 0}, {B0, 9, 0}, {R1, 7, 0}, {R0, 10, 11}, {G1, 7, 0}, {G0, 10, 11},
        {B1, 7, 0}, {B0, 10, 11}}},
    [15] = {1, 16, {4, 4, 4}, {{R0, 9, 0}, {G0, 9, 0}, {B0, 9, 0}, {R1, 3, 0}, {R0, 10, 15}, {G1, 3, 0}, {G0, 10, 15},
        {B1, 3, 0}, {B0, 10, 15}}},
    // clang-format on
};

static void take_fields(struct bptc_bits *bits, const struct field *field, int values[VARIABLE_COUNT])
{
    for (; field->variable != END; field++) {
        if (field->first >= field->last)
            values[field->variable] |= bptc_take(bits, field->first - field->last + 1) << field->last;
        else
            for (int bit = field->last; bit >= field->first; bit--)
                values[field->variable] |= bptc_take(bits, 1) << bit;
    }
}

static int sign_extend(int value, int bits)
{
    int sign = 1 << (bits - 1);
    return (value ^ sign) - sign;
}

static int unquantize(int value, int bits, bool is_signed)
{
    if (bits == 16 || !value)
        return value;
    int size = abs(value), largest = (1 << (bits - is_signed)) - 1;
    size = size >= largest ? UINT16_MAX >> is_signed : ((size << 15) + 0x4000) >> (bits - 1);
    return value < 0 ? -size : size;
}

static void find_endpoints(const struct mode *mode, bool is_signed, const int *stored, int *endpoints)
{
    int bits = mode->endpoint_bits;
    for (int i = 0; i < mode->subsets * 6; i++) {
        int value = stored[i], delta_bits = mode->delta_bits[i % 3];
        if (i >= 3 && delta_bits)
            value = (stored[i % 3] + sign_extend(value, delta_bits)) & ((1 << bits) - 1);
        endpoints[i] = unquantize(is_signed ? sign_extend(value, bits) : value, bits, is_signed);
    }
}

static float to_float(int value, bool is_signed)
{
    return half_to_float((uint16_t)(is_signed ? abs(value) * 31 >> 5 | (value < 0) << 15 : value * 31 >> 6));
}

static void decode(const uint8_t *block, bool is_signed, union texels *out)
{
    struct bptc_bits bits = bptc_open(block);
    const struct mode *mode = &modes[bptc_take(&bits, block[0] & 2 ? 5 : 2)];
    int stored[VARIABLE_COUNT] = {0}, endpoints[12] = {0};
    uint8_t weights[BLOCK_TEXELS];
    bool split = mode->subsets == 2;
    take_fields(&bits, mode->fields, stored);
    find_endpoints(mode, is_signed, stored + R0, endpoints);
    struct bptc_partition partition = bptc_partition(1 + split, bptc_take(&bits, split ? 5 : 0));
    bptc_take_weights(&bits, split ? 3 : 4, partition.anchors, weights);
    for (int i = 0; i < BLOCK_TEXELS; i++, partition.subsets >>= 2) {
        const int *ends = endpoints + (size_t)(partition.subsets & 3) * 6;
        for (int c = 0; c < 3; c++)
            out->floats[i][c] = to_float(bptc_interpolate(ends[c], ends[3 + c], weights[i]), is_signed);
        out->floats[i][3] = 1;
    }
}

void block_bc6h(const uint8_t *block, union texels *out)
{
    decode(block, false, out);
}

void block_bc6h_signed(const uint8_t *block, union texels *out)
{
    decode(block, true, out);
}

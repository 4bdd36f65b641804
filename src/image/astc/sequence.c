#include "image/astc/sequence.h"

enum { ROOM = 64 + 4 }; /* for whole groups */

struct sequence {
    uint8_t digits[ROOM], lows[ROOM];
};

static void unpack_trits(unsigned packed, uint8_t out[5])
{
    unsigned rest = packed & 31, top = packed >> 7, next = packed >> 5 & 3;
    out[3] = (uint8_t)(next == 3 ? top : next);
    out[4] = (uint8_t)(next == 3 ? 2 : top);
    if (rest >> 2 == 7) {
        rest = packed >> 5 << 2 | (packed & 3);
        out[3] = out[4] = 2;
    }
    unsigned low = rest & 3, middle = rest >> 2 & 3, first = low == 3 ? middle : low;
    out[0] = (uint8_t)(first == 3 ? 2 : first);
    out[1] = (uint8_t)(low == 3 ? rest >> 4 : middle == 3 ? 2 : middle);
    out[2] = (uint8_t)(low == 3 || middle == 3 ? 2 : rest >> 4);
}

static void unpack_quints(unsigned packed, uint8_t out[3])
{
    unsigned rest = packed & 31, top = packed >> 5;
    if ((packed & 6) == 6 && !top) {
        out[0] = out[1] = 4;
        out[2] = (uint8_t)(packed & 1 ? 4 : rest >> 3);
        return;
    }
    if ((packed & 6) == 6) {
        rest = (rest & 0x19) | (~top & 3) << 1;
        top = 4;
    }
    out[0] = (uint8_t)((rest & 7) == 5 ? rest >> 3 : rest & 7);
    out[1] = (uint8_t)((rest & 7) == 5 ? 4 : rest >> 3);
    out[2] = (uint8_t)top;
}

/* Five trits or three quints share a packed number, a part of which follows each value's low bits. */
static void read_sequence(bits128 bits, struct range range, int count, struct sequence *out)
{
    static const int trit_parts[] = {2, 2, 1, 2, 1}, quint_parts[] = {3, 2, 2};
    bits &= ((bits128)1 << sequence_bits(range, count)) - 1;
    for (int i = 0; range.base == 1 && i < count; i++)
        out->lows[i] = (uint8_t)bits_pop(&bits, range.bits);
    const int *parts = range.base == 3 ? trit_parts : quint_parts, group = range.base == 3 ? 5 : 3;
    for (int first = 0; range.base > 1 && first < count; first += group) {
        unsigned packed = 0;
        for (int i = 0, done = 0; i < group; done += parts[i++]) {
            out->lows[first + i] = (uint8_t)bits_pop(&bits, range.bits);
            packed |= bits_pop(&bits, parts[i]) << done;
        }
        (range.base == 3 ? unpack_trits : unpack_quints)(packed, &out->digits[first]);
    }
}

void sequence_read_endpoints(bits128 bits, struct range range, int count, uint8_t *out)
{
    struct sequence sequence = {0};
    read_sequence(bits, range, count, &sequence);
    for (int i = 0; i < count; i++)
        out[i] = (uint8_t)range_unquantise_endpoint(range, sequence.digits[i], sequence.lows[i]);
}

static unsigned unquantise_weight(struct range range, unsigned digit, unsigned low)
{
    /* The specification's C, and its B as a multiple of the bits above the lowest. */
    static const struct {
        uint8_t c, b_times;
    } parameters[2][4] = {{{0}, {50}, {23, 0x45}, {11, 0x21}}, {{0}, {28}, {13, 0x42}}};
    if (range.base == 1)
        return range_unquantise_plain_weight(low, range.bits);
    if (!range.bits)
        return digit * (range.base == 3 ? 32 : 16);
    unsigned a = low & 1 ? 0x7f : 0, row = range.base == 5;
    unsigned weight =
        (a & 0x20) |
        ((digit * parameters[row][range.bits].c + (low >> 1) * parameters[row][range.bits].b_times) ^ a) >> 2;
    return weight + (weight > 32);
}

void sequence_read_weights(bits128 bits, struct range range, int count, uint8_t *out)
{
    struct sequence sequence = {0};
    read_sequence(bits, range, count, &sequence);
    for (int i = 0; i < count; i++)
        out[i] = (uint8_t)unquantise_weight(range, sequence.digits[i], sequence.lows[i]);
}

/* ETC2 and EAC. A block is a big-endian word, whose texels run down the columns. */
#include <endian.h>
#include <stdbool.h>
#include <string.h>

#include "image/astc/ranges.h"
#include "image/blocks/block.h"
#include "image/blocks/etc.h"

enum { CLEAR_INDEX = 2 }; /* in a block with punch-through alpha that is not opaque */

static const int distances[] = {3, 6, 11, 16, 23, 32, 41, 64};

static uint64_t word_of(const uint8_t *block)
{
    uint64_t word;
    memcpy(&word, block, sizeof word);
    return be64toh(word);
}

/* The bits from `high` down to `low`. */
static unsigned field(uint64_t word, int high, int low)
{
    return (unsigned)(word >> low) & ((2U << (high - low)) - 1);
}

static int widen(unsigned value, int bits)
{
    return (int)range_replicate(value, bits, 8);
}

/* From a texel's place in the block to its place in the output. */
static int in_rows(int texel)
{
    return texel % BLOCK_SIDE * BLOCK_SIDE + texel / BLOCK_SIDE;
}

/* The colour of each index, for each half of the block. */
struct palette {
    uint8_t colours[2][4][4];
};

static void set_colour(uint8_t out[4], const unsigned base[3], int bits, int offset)
{
    for (int c = 0; c < 3; c++)
        out[c] = etc_clamp(widen(base[c], bits) + offset);
    out[3] = UINT8_MAX;
}

static struct palette modified(uint64_t word, unsigned bases[2][3], int bits, bool punched)
{
    struct palette palette;
    for (int half = 0; half < 2; half++)
        for (unsigned index = 0; index < 4; index++)
            set_colour(palette.colours[half][index], bases[half], bits,
                       punched && !index ? 0 : etc_modifier(field(word, 39 - 3 * half, 37 - 3 * half), index));
    return palette;
}

static struct palette mode_t_palette(uint64_t word)
{
    const unsigned first[] = {field(word, 60, 59) << 2 | field(word, 57, 56), field(word, 55, 52), field(word, 51, 48)};
    const unsigned second[] = {field(word, 47, 44), field(word, 43, 40), field(word, 39, 36)};
    int distance = distances[field(word, 35, 34) << 1 | field(word, 32, 32)];
    struct palette palette;
    for (int i = 0; i < 8; i++)
        set_colour(palette.colours[i / 4][i % 4], i % 4 ? second : first, 4, i % 4 ? (2 - i % 4) * distance : 0);
    return palette;
}

static struct palette mode_h_palette(uint64_t word)
{
    const unsigned first[] = {field(word, 62, 59), field(word, 58, 56) << 1 | field(word, 52, 52),
                              field(word, 51, 51) << 3 | field(word, 49, 47)};
    const unsigned second[] = {field(word, 46, 43), field(word, 42, 39), field(word, 38, 35)};
    bool ordered = (first[0] << 8 | first[1] << 4 | first[2]) >= field(word, 46, 35);
    int distance = distances[field(word, 34, 34) << 2 | field(word, 32, 32) << 1 | ordered];
    struct palette palette;
    for (int i = 0; i < 8; i++)
        set_colour(palette.colours[i / 4][i % 4], i & 2 ? second : first, 4, i & 1 ? -distance : distance);
    return palette;
}

static void decode_planar(uint64_t word, union texels *out)
{
    const unsigned origin[] = {field(word, 62, 57), field(word, 56, 56) << 6 | field(word, 54, 49),
                               field(word, 48, 48) << 5 | field(word, 44, 43) << 3 | field(word, 41, 39)};
    const unsigned right[] = {field(word, 38, 34) << 1 | field(word, 32, 32), field(word, 31, 25), field(word, 24, 19)};
    const unsigned below[] = {field(word, 18, 13), field(word, 12, 6), field(word, 5, 0)};
    memset(out->bytes, UINT8_MAX, sizeof out->bytes);
    for (int c = 0; c < 3; c++) {
        int bits = c == 1 ? 7 : 6, start = widen(origin[c], bits);
        int across = widen(right[c], bits) - start, down = widen(below[c], bits) - start;
        for (int i = 0; i < BLOCK_TEXELS; i++)
            out->bytes[i][c] = etc_clamp((i % BLOCK_SIDE * across + i / BLOCK_SIDE * down + 4 * start + 2) >> 2);
    }
}

static void decode_colours(uint64_t word, bool punch_through, union texels *out)
{
    bool differential = punch_through || field(word, 33, 33), punched = punch_through && !field(word, 33, 33);
    unsigned bases[2][3];
    for (int c = 0, top = 63; c < 3; c++, top -= 8) {
        bases[0][c] = field(word, top, differential ? top - 4 : top - 3);
        bases[1][c] =
            differential ? bases[0][c] + (field(word, top - 5, top - 7) ^ 4) - 4 : field(word, top - 4, top - 7);
    }
    /* The first channel whose sum is out of range chooses one of the modes that ETC1 lacks. */
    bool is_t = bases[1][0] > 31, is_h = bases[1][1] > 31;
    if (!is_t && !is_h && bases[1][2] > 31) {
        decode_planar(word, out);
        return;
    }
    struct palette palette = is_t   ? mode_t_palette(word)
                             : is_h ? mode_h_palette(word)
                                    : modified(word, bases, differential ? 5 : 4, punched);
    for (int half = 0; punched && half < 2; half++)
        memset(palette.colours[half][CLEAR_INDEX], 0, 4);
    for (int i = 0; i < BLOCK_TEXELS; i++) {
        int half = (field(word, 32, 32) ? i % BLOCK_SIDE : i / BLOCK_SIDE) / 2;
        memcpy(out->bytes[in_rows(i)], palette.colours[half][field(word, 16 + i, 16 + i) << 1 | field(word, i, i)], 4);
    }
}

static int eac_modifier(uint64_t word, int texel)
{
    /* The negative ones. Each of the others is one less in size. */
    static const int sizes[16][4] = {{3, 6, 9, 15}, {3, 7, 10, 13}, {2, 5, 8, 13}, {2, 4, 6, 13},
                                     {3, 6, 8, 12}, {3, 7, 9, 11},  {4, 7, 8, 11}, {3, 5, 8, 11},
                                     {2, 6, 8, 10}, {2, 5, 8, 10},  {2, 4, 8, 10}, {2, 5, 7, 10},
                                     {3, 4, 7, 10}, {1, 2, 3, 10},  {4, 6, 8, 9},  {3, 5, 7, 9}};
    unsigned index = field(word, 47 - 3 * texel, 45 - 3 * texel);
    int size = sizes[field(word, 51, 48)][index % 4];
    return index < 4 ? -size : size - 1;
}

static void decode_11_bits(const uint8_t *block, int channels, bool is_signed, union texels *out)
{
    int top = is_signed ? 1023 : 2047, bottom = is_signed ? -top : 0;
    for (int c = 0; c < channels; c++, block += sizeof(uint64_t)) {
        uint64_t word = word_of(block);
        int base = !is_signed ? *block * 8 + 4 : *block == 0x80 ? -127 * 8 : ((*block ^ 0x80) - 0x80) * 8;
        int multiplier = field(word, 55, 52) ? (int)field(word, 55, 52) * 8 : 1;
        for (int i = 0; i < BLOCK_TEXELS; i++) {
            int value = base + eac_modifier(word, i) * multiplier;
            out->floats[in_rows(i)][c] = (float)(value < bottom ? bottom : value > top ? top : value) / (float)top;
        }
    }
    for (int i = 0; i < BLOCK_TEXELS; i++) {
        float *texel = out->floats[i];
        texel[1] = texel[channels - 1];
        texel[2] = channels == 1 ? texel[0] : 0;
        texel[3] = 1;
    }
}

void block_etc2_rgb(const uint8_t *block, union texels *out)
{
    decode_colours(word_of(block), false, out);
}

void block_etc2_rgb_a1(const uint8_t *block, union texels *out)
{
    decode_colours(word_of(block), true, out);
}

void block_etc2_rgba(const uint8_t *block, union texels *out)
{
    uint64_t alpha = word_of(block);
    decode_colours(word_of(block + sizeof alpha), false, out);
    for (int i = 0; i < BLOCK_TEXELS; i++)
        out->bytes[in_rows(i)][3] = etc_clamp(*block + eac_modifier(alpha, i) * (int)field(alpha, 55, 52));
}

void block_eac_r(const uint8_t *block, union texels *out)
{
    decode_11_bits(block, 1, false, out);
}

void block_eac_r_signed(const uint8_t *block, union texels *out)
{
    decode_11_bits(block, 1, true, out);
}

void block_eac_rg(const uint8_t *block, union texels *out)
{
    decode_11_bits(block, 2, false, out);
}

void block_eac_rg_signed(const uint8_t *block, union texels *out)
{
    decode_11_bits(block, 2, true, out);
}

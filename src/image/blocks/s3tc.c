/* BC1 to BC3, which are S3TC, and BC4 and BC5, which are RGTC: channels that are coded as BC3's alpha is. The
 * specification leaves the rounding open. Levels are rounded down, as Mesa's are. */
#include <math.h>
#include <stdbool.h>
#include <string.h>

#include "base/bytes.h"
#include "image/blocks/block.h"

enum { ALPHA = 3, HALF_BLOCK = 8 };

enum fourth_colour { ALWAYS_MIXED, OR_BLACK, OR_CLEAR };

static void expand_565(unsigned packed, uint8_t out[4])
{
    unsigned red = packed >> 11, green = packed >> 5 & 63, blue = packed & 31;
    out[0] = (uint8_t)(red << 3 | red >> 2);
    out[1] = (uint8_t)(green << 2 | green >> 4);
    out[2] = (uint8_t)(blue << 3 | blue >> 2);
    out[ALPHA] = UINT8_MAX;
}

static void decode_colours(const uint8_t *block, enum fourth_colour fourth, union texels *out)
{
    unsigned color0 = bytes_u16(block), color1 = bytes_u16(block + 2);
    uint8_t palette[4][4];
    expand_565(color0, palette[0]);
    expand_565(color1, palette[1]);
    bool thirds = color0 > color1 || fourth == ALWAYS_MIXED;
    for (int c = 0; c < 4; c++) {
        int first = palette[0][c], second = palette[1][c];
        palette[2][c] = (uint8_t)(thirds ? (2 * first + second) / 3 : (first + second) / 2);
        palette[3][c] = (uint8_t)(thirds ? (first + 2 * second) / 3 : 0);
    }
    palette[3][ALPHA] = thirds || fourth == OR_BLACK ? UINT8_MAX : 0;
    uint32_t codes = bytes_u32(block + 4);
    for (int i = 0; i < BLOCK_TEXELS; i++, codes >>= 2)
        memcpy(out->bytes[i], palette[codes & 3], 4);
}

static void decode_channel(const uint8_t *block, int channel, union texels *out)
{
    int first = block[0], second = block[1];
    uint8_t levels[8] = {block[0], block[1], [7] = UINT8_MAX};
    for (int i = 1; first > second && i < 7; i++)
        levels[i + 1] = (uint8_t)(((7 - i) * first + i * second) / 7);
    for (int i = 1; first <= second && i < 5; i++)
        levels[i + 1] = (uint8_t)(((5 - i) * first + i * second) / 5);
    uint64_t codes = bytes_u64(block) >> 16;
    for (int i = 0; i < BLOCK_TEXELS; i++, codes >>= 3)
        out->bytes[i][channel] = levels[codes & 7];
}

static void decode_signed_channel(const uint8_t *block, int channel, union texels *out)
{
    int steps = (int8_t)block[0] > (int8_t)block[1] ? 7 : 5;
    float levels[8] = {[6] = -1, [7] = 1};
    for (int i = 0; i < 2; i++)
        levels[i] = fmaxf((float)(int8_t)block[i] / INT8_MAX, -1);
    for (int i = 1; i < steps; i++)
        levels[i + 1] = ((float)(steps - i) * levels[0] + (float)i * levels[1]) / (float)steps;
    uint64_t codes = bytes_u64(block) >> 16;
    for (int i = 0; i < BLOCK_TEXELS; i++, codes >>= 3)
        out->floats[i][channel] = levels[codes & 7];
}

void block_bc1_rgb(const uint8_t *block, union texels *out)
{
    decode_colours(block, OR_BLACK, out);
}

void block_bc1(const uint8_t *block, union texels *out)
{
    decode_colours(block, OR_CLEAR, out);
}

void block_bc2(const uint8_t *block, union texels *out)
{
    decode_colours(block + HALF_BLOCK, ALWAYS_MIXED, out);
    uint64_t alphas = bytes_u64(block);
    for (int i = 0; i < BLOCK_TEXELS; i++, alphas >>= 4)
        out->bytes[i][ALPHA] = (uint8_t)((alphas & 15) * 17);
}

void block_bc3(const uint8_t *block, union texels *out)
{
    decode_colours(block + HALF_BLOCK, ALWAYS_MIXED, out);
    decode_channel(block, ALPHA, out);
}

void block_bc4(const uint8_t *block, union texels *out)
{
    memset(out->bytes, UINT8_MAX, sizeof out->bytes);
    decode_channel(block, 0, out);
    for (int i = 0; i < BLOCK_TEXELS; i++)
        out->bytes[i][1] = out->bytes[i][2] = out->bytes[i][0];
}

void block_bc4_signed(const uint8_t *block, union texels *out)
{
    decode_signed_channel(block, 0, out);
    for (int i = 0; i < BLOCK_TEXELS; i++) {
        out->floats[i][1] = out->floats[i][2] = out->floats[i][0];
        out->floats[i][ALPHA] = 1;
    }
}

void block_bc5(const uint8_t *block, union texels *out)
{
    for (int i = 0; i < BLOCK_TEXELS; i++)
        memcpy(out->bytes[i], (uint8_t[4]){[ALPHA] = UINT8_MAX}, sizeof out->bytes[i]);
    decode_channel(block, 0, out);
    decode_channel(block + HALF_BLOCK, 1, out);
}

void block_bc5_signed(const uint8_t *block, union texels *out)
{
    for (int i = 0; i < BLOCK_TEXELS; i++)
        memcpy(out->floats[i], (float[4]){[ALPHA] = 1}, sizeof out->floats[i]);
    decode_signed_channel(block, 0, out);
    decode_signed_channel(block + HALF_BLOCK, 1, out);
}

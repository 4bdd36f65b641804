/* BC7: RGBA of 8 bits, between the endpoints of up to three subsets. */
#include <string.h>

#include "image/blocks/bptc.h"

enum { ALPHA = 3, MOST_ENDPOINTS = 6 };

/* But for the first, each is a number of bits. */
static const struct mode {
    uint8_t subsets, partition, rotation, index_selection, colour, alpha, endpoint_p, shared_p, index, secondary_index;
} modes[] = {
    {3, 4, 0, 0, 4, 0, 1, 0, 3, 0}, {2, 6, 0, 0, 6, 0, 0, 1, 3, 0}, {3, 6, 0, 0, 5, 0, 0, 0, 2, 0},
    {2, 6, 0, 0, 7, 0, 1, 0, 2, 0}, {1, 0, 2, 1, 5, 6, 0, 0, 2, 3}, {1, 0, 2, 0, 7, 8, 0, 0, 2, 2},
    {1, 0, 0, 0, 7, 7, 1, 0, 4, 0}, {2, 6, 0, 0, 5, 5, 1, 0, 2, 0},
};

static void take_endpoints(struct bptc_bits *bits, const struct mode *mode, int endpoints[MOST_ENDPOINTS][4])
{
    int count = 2 * mode->subsets, p_bits = mode->endpoint_p + mode->shared_p, p = 0;
    for (int c = 0; c < 4; c++)
        for (int i = 0; i < count; i++)
            endpoints[i][c] = bptc_take(bits, c == ALPHA ? mode->alpha : mode->colour);
    for (int i = 0; i < count; i++) {
        if (mode->endpoint_p || i % 2 == 0)
            p = bptc_take(bits, p_bits);
        for (int c = 0; c < 4; c++) {
            int size = (c == ALPHA ? mode->alpha : mode->colour) + p_bits;
            int high = (endpoints[i][c] << p_bits | p) << (8 - size);
            endpoints[i][c] = c == ALPHA && !mode->alpha ? UINT8_MAX : high | high >> size;
        }
    }
}

void block_bc7(const uint8_t *block, union texels *out)
{
    if (!block[0]) { /* reserved */
        memset(out->bytes, 0, sizeof out->bytes);
        return;
    }
    int number = __builtin_ctz(block[0]), endpoints[MOST_ENDPOINTS][4] = {0};
    const struct mode *mode = &modes[number];
    struct bptc_bits bits = bptc_open(block);
    bptc_take(&bits, number + 1);
    struct bptc_partition partition = bptc_partition(mode->subsets, bptc_take(&bits, mode->partition));
    int rotation = bptc_take(&bits, mode->rotation), selection = bptc_take(&bits, mode->index_selection);
    take_endpoints(&bits, mode, endpoints);
    uint8_t weights[2][BLOCK_TEXELS];
    bptc_take_weights(&bits, mode->index, partition.anchors, weights[0]);
    if (mode->secondary_index)
        bptc_take_weights(&bits, mode->secondary_index, partition.anchors, weights[1]);
    const uint8_t *of_colour = weights[selection], *of_alpha = weights[mode->secondary_index && !selection];
    for (int i = 0; i < BLOCK_TEXELS; i++, partition.subsets >>= 2) {
        size_t first = (size_t)(partition.subsets & 3) * 2;
        for (int c = 0; c < 4; c++)
            out->bytes[i][c] = (uint8_t)bptc_interpolate(endpoints[first][c], endpoints[first + 1][c],
                                                         c == ALPHA ? of_alpha[i] : of_colour[i]);
    }
    for (int i = 0; rotation && i < BLOCK_TEXELS; i++) {
        uint8_t alpha = out->bytes[i][ALPHA];
        out->bytes[i][ALPHA] = out->bytes[i][rotation - 1];
        out->bytes[i][rotation - 1] = alpha;
    }
}

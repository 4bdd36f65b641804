#include "image/astc/layout.h"

#include "image/astc/sequence.h"

/* From the smallest. Weights have the first twelve. */
static const struct range ranges[] = {{1, 1}, {3, 0}, {1, 2}, {5, 0}, {3, 1}, {1, 3}, {5, 1},
                                      {3, 2}, {1, 4}, {5, 2}, {3, 3}, {1, 5}, {5, 3}, {3, 4},
                                      {1, 6}, {5, 4}, {3, 5}, {1, 7}, {5, 5}, {3, 6}, {1, 8}};

enum { SMALLEST_FOR_ENDPOINTS = 4, LARGEST_RANGE = 20, FEWEST_WEIGHT_BITS = 24, MOST_WEIGHT_BITS = 96 };

/* Sets the grid and the planes. Gives the weights' range, or NULL if the mode is reserved. */
static const struct range *read_block_mode(int mode, struct astc_layout *out)
{
    int a = mode >> 5 & 3, b = mode >> 7 & 3, top = mode >> 9, rho = mode >> 4 & 1;
    if (mode & 3) {
        const struct size grids[] = {{b + 4, a + 2},
                                     {b + 8, a + 2},
                                     {a + 2, b + 8},
                                     b < 2 ? (struct size){a + 2, b + 6} : (struct size){b, a + 2}};
        out->grid = grids[mode >> 2 & 3];
        rho |= (mode & 3) << 1;
    } else {
        const struct size grids[] = {{12, a + 2}, {a + 2, 12}, {a + 6, top + 6}, {a ? 10 : 6, a ? 6 : 10}};
        out->grid = grids[b];
        rho |= (mode >> 2 & 3) << 1;
        top = b == 2 ? 0 : top;
        if (rho < 2 || (b == 3 && a > 1))
            return NULL;
    }
    out->planes = top / 2 + 1;
    return &ranges[rho - 2 + top % 2 * 6];
}

/* Some of their bits may lie under `end`, where the weights stop. Gives where those stop in turn. */
static int read_endpoint_modes(bits128 block, int end, struct astc_layout *out)
{
    int count = out->partitions, selector = count > 1 ? (int)bits_at(block, 23, 2) : 0;
    int extra = selector ? 3 * count - 4 : 0;
    int fields =
        count > 1 ? (int)(bits_at(block, 25, 4) | bits_at(block, end - extra, extra) << 4) : (int)bits_at(block, 13, 4);
    for (int i = 0; i < count; i++)
        out->modes[i] = selector ? (selector - 1 + (fields >> i & 1)) << 2 | (fields >> (count + 2 * i) & 3) : fields;
    return end - extra;
}

/* Their range is the largest that fits between `start` and `end`. */
static bool read_values(bits128 block, int start, int end, struct astc_layout *out)
{
    int count = 0;
    for (int i = 0; i < out->partitions; i++)
        count += astc_value_count(out->modes[i]);
    for (int i = LARGEST_RANGE; count <= ASTC_MOST_VALUES && i >= SMALLEST_FOR_ENDPOINTS; i--) {
        if (sequence_bits(ranges[i], count) > end - start)
            continue;
        sequence_read_endpoints(block >> start, ranges[i], count, out->values);
        return true;
    }
    return false;
}

static uint64_t reversed(uint64_t word)
{
    word = __builtin_bswap64(word);
    word = (word & 0x0f0f0f0f0f0f0f0f) << 4 | (word >> 4 & 0x0f0f0f0f0f0f0f0f);
    word = (word & 0x3333333333333333) << 2 | (word >> 2 & 0x3333333333333333);
    return (word & 0x5555555555555555) << 1 | (word >> 1 & 0x5555555555555555);
}

bool astc_layout_read(bits128 block, struct size footprint, struct astc_layout *out)
{
    *out = (struct astc_layout){.partitions = (int)bits_at(block, 11, 2) + 1, .pattern = bits_at(block, 13, 10)};
    const struct range *range = read_block_mode((int)bits_at(block, 0, 11), out);
    int count = out->grid.width * out->grid.height * out->planes, bits = range ? sequence_bits(*range, count) : 0;
    if (!range || count > ASTC_MOST_WEIGHTS || bits < FEWEST_WEIGHT_BITS || bits > MOST_WEIGHT_BITS ||
        out->grid.width > footprint.width || out->grid.height > footprint.height ||
        (out->planes == 2 && out->partitions == ASTC_MOST_PARTITIONS))
        return false;
    int end = read_endpoint_modes(block, 128 - bits, out) - (out->planes == 2 ? 2 : 0);
    out->second_plane = (int)bits_at(block, end, 2);
    sequence_read_weights((bits128)reversed((uint64_t)block) << 64 | reversed((uint64_t)(block >> 64)), *range, count,
                          out->weights);
    return read_values(block, out->partitions > 1 ? 29 : 17, end, out);
}

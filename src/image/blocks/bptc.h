/* What BC6H and BC7 share: a block of 128 bits, its partitions into subsets, and its indices. */
#pragma once

#include "base/bytes.h"
#include "image/blocks/block.h"

/* What is left of a block, lowest bit first. */
struct bptc_bits {
    uint64_t low, high;
};

static inline struct bptc_bits bptc_open(const uint8_t *block)
{
    return (struct bptc_bits){bytes_u64(block), bytes_u64(block + 8)};
}

/* From 0 to 16 bits. */
static inline int bptc_take(struct bptc_bits *bits, int count)
{
    int value = (int)(bits->low & ((1U << count) - 1));
    bits->low = bits->low >> count | bits->high << 1 << (63 - count);
    bits->high >>= count;
    return value;
}

struct bptc_partition {
    uint32_t subsets; /* two bits for each texel, from the lowest */
    unsigned anchors; /* a bit for each texel whose index is a bit shorter */
};

/* Of 1 to 3 subsets. The number is below 64. */
struct bptc_partition bptc_partition(int subset_count, int number);

/* Takes the indices, of 2 to 4 bits, and gives each one's weight out of 64. */
void bptc_take_weights(struct bptc_bits *bits, int index_bits, unsigned anchors, uint8_t weights[BLOCK_TEXELS]);

static inline int bptc_interpolate(int first, int second, int weight)
{
    return ((64 - weight) * first + weight * second + 32) >> 6;
}

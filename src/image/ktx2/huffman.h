/* BasisLZ's streams of bits, lowest first, and their Huffman codes. */
#pragma once

#include <string.h>

#include "base/memory.h"
#include "base/system/simd.h"

/* Reading never stops: ask bits_are_sound afterwards. */
struct bits {
    const uint8_t *data;
    size_t size;
    size_t at;  /* in bits */
    bool amiss; /* something that was read cannot be */
};

enum { HUFFMAN_LENGTH_BITS = 5 };

struct huffman {
    const uint32_t *entries; /* by the next bits: a symbol above its code's length, which is 0 for no code */
    uint32_t mask;
};

static inline bool bits_are_sound(const struct bits *bits)
{
    return !bits->amiss && bits->at <= bits->size * 8;
}

/* The next 25 at least. Past the end, they are 0. */
INLINED uint32_t bits_peek(const struct bits *bits)
{
    uint32_t word = 0;
    size_t byte = bits->at / 8;
    if (byte + sizeof word <= bits->size)
        memcpy(&word, bits->data + byte, sizeof word);
    else
        for (size_t i = byte; i < bits->size; i++)
            word |= (uint32_t)bits->data[i] << 8 * (i - byte);
    return word >> bits->at % 8;
}

INLINED uint32_t bits_take(struct bits *bits, int count)
{
    uint32_t value = bits_peek(bits) & ((1U << count) - 1);
    bits->at += (size_t)count;
    return value;
}

INLINED uint32_t huffman_decode(struct bits *bits, struct huffman code)
{
    uint32_t entry = code.entries[bits_peek(bits) & code.mask], length = entry & ((1U << HUFFMAN_LENGTH_BITS) - 1);
    bits->at += length;
    bits->amiss |= !length;
    return entry >> HUFFMAN_LENGTH_BITS;
}

/* The result can be used even if the table was amiss. It belongs to the arena. */
struct huffman huffman_read(struct bits *bits, struct arena *arena);

#include "image/ktx2/huffman.h"

enum { LONGEST_CODE = 16, LENGTH_SYMBOLS = 21 };

static uint32_t reversed(uint32_t code, int length)
{
    uint32_t result = 0;
    for (int i = 0; i < length; i++, code >>= 1)
        result = result << 1 | (code & 1);
    return result;
}

/* The canonical code, as in Deflate. */
static struct huffman build(struct bits *bits, const uint8_t *lengths, uint32_t count, struct arena *arena)
{
    uint32_t uses[LONGEST_CODE + 1] = {0}, next[LONGEST_CODE + 2] = {0};
    for (uint32_t i = 0; i < count; i++)
        uses[lengths[i]]++;
    int longest = 0;
    for (int length = 1; length <= LONGEST_CODE; length++) {
        next[length + 1] = (next[length] + uses[length]) << 1;
        bits->amiss |= next[length] + uses[length] > 1U << length;
        longest = uses[length] ? length : longest;
    }
    uint32_t size = 1U << longest, *entries = arena_zeroed(arena, size, sizeof *entries);
    for (uint32_t symbol = 0; !bits->amiss && symbol < count; symbol++) {
        int length = lengths[symbol];
        for (uint32_t i = length ? reversed(next[length]++, length) : size; i < size; i += 1U << length)
            entries[i] = symbol << HUFFMAN_LENGTH_BITS | (uint32_t)length;
    }
    return (struct huffman){entries, size - 1};
}

static struct huffman read_code_of_lengths(struct bits *bits, struct arena *arena)
{
    static const uint8_t order[LENGTH_SYMBOLS] = {17, 18, 19, 20, 0,  8, 7,  9, 6,  10, 5,
                                                  11, 4,  12, 3,  13, 2, 14, 1, 15, 16};
    uint8_t lengths[LENGTH_SYMBOLS] = {0};
    uint32_t count = bits_take(bits, 5);
    bits->amiss |= count > LENGTH_SYMBOLS;
    for (uint32_t i = 0; i < count && i < LENGTH_SYMBOLS; i++)
        lengths[order[i]] = (uint8_t)bits_take(bits, 3);
    return build(bits, lengths, LENGTH_SYMBOLS, arena);
}

struct huffman huffman_read(struct bits *bits, struct arena *arena)
{
    /* For the symbols above LONGEST_CODE. */
    static const struct run {
        int count_bits;
        uint32_t least;
        bool repeats; /* the last length, and not 0 */
    } runs[] = {{3, 3, false}, {7, 11, false}, {2, 3, true}, {7, 7, true}};
    uint32_t count = bits_take(bits, 14);
    uint8_t *lengths = arena_zeroed(arena, count + 1, 1);
    if (!count) /* a table that is never used ends here */
        return build(bits, lengths, 0, arena);
    struct huffman of_lengths = read_code_of_lengths(bits, arena);
    for (uint32_t done = 0; done < count && !bits->amiss;) {
        uint32_t symbol = huffman_decode(bits, of_lengths);
        if (symbol <= LONGEST_CODE) {
            lengths[done++] = (uint8_t)symbol;
            continue;
        }
        const struct run *run = &runs[symbol - LONGEST_CODE - 1];
        uint32_t size = run->least + bits_take(bits, run->count_bits);
        bits->amiss |= size > count - done || (run->repeats && !done);
        if (!bits->amiss)
            memset(lengths + done, run->repeats ? lengths[done - 1] : 0, size);
        done += size;
    }
    return build(bits, lengths, count, arena);
}

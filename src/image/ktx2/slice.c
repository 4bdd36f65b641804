#include "image/ktx2/slice.h"

/* Where a block's endpoint comes from. In a P-frame, the third is the last frame's block, with its selector. */
enum prediction { FROM_LEFT, FROM_ABOVE, FROM_ABOVE_LEFT, FROM_DELTA };

enum { REPEAT_PREDICTIONS = 256, LONG_RUN = 63, SHORTEST_RUN = 3 };

struct slice {
    struct slice_codes codes;
    struct bits bits;
    uint32_t predictions, prediction_run; /* of the last 2x2 blocks; and how many more have the same */
    uint32_t endpoint;                    /* the last block's */
    uint32_t selector_run, rover;
    uint16_t *history; /* recent selectors, with the most used towards the front */
};

/* In chunks that each end with a bit for whether another follows. */
INLINED uint32_t read_count(struct bits *bits, int chunk)
{
    uint32_t value = 0, more = 1;
    for (int shift = 0; more && shift < 32; shift += chunk) {
        value |= bits_take(bits, chunk) << shift;
        more = bits_take(bits, 1);
    }
    bits->amiss |= more;
    return value;
}

INLINED uint8_t next_predictions(struct slice *slice)
{
    if (!slice->prediction_run) {
        uint32_t symbol = huffman_decode(&slice->bits, slice->codes.predictions);
        slice->prediction_run = symbol == REPEAT_PREDICTIONS ? read_count(&slice->bits, 4) + SHORTEST_RUN : 1;
        slice->predictions = symbol == REPEAT_PREDICTIONS ? slice->predictions : symbol;
    }
    slice->prediction_run--;
    return (uint8_t)slice->predictions;
}

/* `above` is the row before, or NULL. */
INLINED uint16_t next_endpoint(struct slice *slice, enum prediction prediction, const struct slice_block *above, int x)
{
    if (prediction == FROM_DELTA) {
        uint32_t sum = slice->endpoint + huffman_decode(&slice->bits, slice->codes.endpoint_deltas);
        sum -= sum >= slice->codes.endpoint_count ? slice->codes.endpoint_count : 0;
        slice->bits.amiss |= sum >= slice->codes.endpoint_count;
        return (uint16_t)sum;
    }
    if ((prediction != FROM_ABOVE && !x) || (prediction != FROM_LEFT && !above)) {
        slice->bits.amiss = true;
        return 0;
    }
    return prediction == FROM_LEFT ? (uint16_t)slice->endpoint : above[x - (prediction == FROM_ABOVE_LEFT)].endpoint;
}

INLINED uint16_t next_selector(struct slice *slice)
{
    const struct slice_codes *codes = &slice->codes;
    uint16_t *history = slice->history;
    if (slice->selector_run) {
        slice->selector_run--;
        return history[0];
    }
    uint32_t symbol = huffman_decode(&slice->bits, codes->selectors), place = symbol - codes->selector_count;
    if (symbol < codes->selector_count) {
        history[slice->rover++] = (uint16_t)symbol;
        slice->rover = slice->rover < codes->history_size ? slice->rover : codes->history_size / 2;
        return (uint16_t)symbol;
    }
    if (place < codes->history_size) {
        uint16_t selector = history[place];
        history[place] = history[place / 2];
        return history[place / 2] = selector;
    }
    slice->bits.amiss |= place > codes->history_size;
    uint32_t length = huffman_decode(&slice->bits, codes->run_lengths);
    slice->selector_run = (length == LONG_RUN ? read_count(&slice->bits, 7) : length) + SHORTEST_RUN - 1;
    return history[0];
}

bool slice_decode(const struct slice_codes *codes, struct bits bits, bool p_frame, struct size size,
                  struct slice_block *blocks)
{
    uint16_t history[1 << SLICE_HISTORY_BITS] = {0};
    uint8_t groups[IMAGE_MAX_SIDE / 8]; /* the predictions of a row of 2x2 blocks */
    struct slice slice = {*codes, bits, .rover = codes->history_size / 2, .history = history};
    for (int y = 0; y < size.height && bits_are_sound(&slice.bits); y++, blocks += size.width) {
        for (int x = 0; x < size.width; x++) {
            if (x % 2 == 0 && y % 2 == 0)
                groups[x / 2] = next_predictions(&slice);
            enum prediction prediction = groups[x / 2] >> (y % 2 * 4 + x % 2 * 2) & 3;
            if (!p_frame || prediction != FROM_ABOVE_LEFT) {
                blocks[x].endpoint = next_endpoint(&slice, prediction, y ? blocks - size.width : NULL, x);
                blocks[x].selector = next_selector(&slice);
            }
            slice.endpoint = blocks[x].endpoint;
        }
    }
    return bits_are_sound(&slice.bits);
}

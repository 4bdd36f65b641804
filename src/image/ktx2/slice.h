/* A BasisLZ slice: for each ETC1S block, an endpoint and a selector from the file's codebooks. */
#pragma once

#include "image/image.h"
#include "image/ktx2/huffman.h"

/* What all of a file's slices share. Neither count is 0. */
struct slice_codes {
    uint32_t endpoint_count, selector_count, history_size;
    struct huffman predictions, endpoint_deltas, selectors, run_lengths;
};

enum { SLICE_HISTORY_BITS = 13 };

struct slice_block {
    uint16_t endpoint, selector;
};

/* `size` is in blocks. Those hold the last frame's, for a P-frame. Unless the stream is amiss, each index is below its
 * count. */
bool slice_decode(const struct slice_codes *codes, struct bits bits, bool p_frame, struct size size,
                  struct slice_block *blocks);

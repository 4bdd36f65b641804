/* Orders the translucent fragments of one quad at each of its samples. */
#pragma once

#include "render/visibility/raster/framebuffer.h"

/* Some of a fragment's samples. */
struct layer {
    uint32_t fragment;
    uint16_t coverage;
};

/* A zeroed order is empty and ready. */
struct order {
    struct layer *layers; /* the caller takes them, and resets the count */
    size_t count, room;
    struct order_item *items;
    uint64_t *keys;
    uint32_t *ranks; /* from far to near, the places among its indices of the last quad that had several */
    size_t item_room, rank_count;
};

/* Appends layers such that each sample has its own from far to near. Those within DEPTH_MARGIN of each other go by
 * their indices. */
void order_add_quad(struct order *order, const struct fragment *fragments, const uint32_t *indices, size_t count,
                    int samples);

void order_finish(struct order *order);

#include "render/visibility/raster/order.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/system/vector.h"

enum { QUAD_SAMPLES = QUAD_PIXELS * MOST_SAMPLES };

struct order_item {
    float4 depths[MOST_SAMPLES];
    float4 furthest[MOST_SAMPLES]; /* of this item and the later ones, where they cover the sample */
    const struct fragment *fragment;
    uint32_t index;
    float margin;
};

/* Rising keys are falling depths. */
INLINED uint64_t key_of(float depth, uint32_t value)
{
    uint32_t bits;
    memcpy(&bits, &depth, sizeof bits);
    return (uint64_t)(bits >> 31 ? bits : ~bits & INT32_MAX) << 32 | value;
}

/* Shell's method. Most lists are a few keys long, where qsort's calls would take longer than the shading. */
static void sort(uint64_t *keys, size_t count)
{
    size_t gap = 1;
    while (gap < count / 4)
        gap = gap * 3 + 1;
    for (; gap; gap /= 3) {
        for (size_t i = gap; i < count; i++) {
            uint64_t key = keys[i];
            size_t at = i;
            for (; at >= gap && keys[at - gap] > key; at -= gap)
                keys[at] = keys[at - gap];
            keys[at] = key;
        }
    }
}

INLINED void add_layer(struct order *order, uint32_t fragment, unsigned coverage)
{
    if (order->count == order->room)
        order->layers = memory_resize(order->layers, order->room = order->room * 2 + 4096, sizeof *order->layers);
    order->layers[order->count++] = (struct layer){fragment, (uint16_t)coverage};
}

/* Leaves the indices of those that cover the sample in `keys`, and returns how many they are. */
static size_t order_sample(const struct order_item *items, size_t count, int bit, uint64_t *keys)
{
    size_t kept = 0;
    const int sample = bit / QUAD_PIXELS, pixel = bit % QUAD_PIXELS;
    for (uint32_t i = 0; i < count; i++)
        if (items[i].fragment->coverage >> bit & 1)
            keys[kept++] = key_of(items[i].depths[sample][pixel], i);
    sort(keys, kept);
    for (size_t first = 0, end = 0; first < kept; first = end) {
        float furthest = items[(uint32_t)keys[first]].depths[sample][pixel];
        for (; end < kept; end++) {
            const struct order_item *item = &items[(uint32_t)keys[end]];
            if (end > first && item->depths[sample][pixel] + item->margin < furthest)
                break;
            keys[end] = item->index;
        }
        sort(keys + first, end - first);
    }
    return kept;
}

/* Samples that agree share their layers. */
static void order_each_sample(struct order *order, const struct order_item *items, size_t count, int samples)
{
    size_t starts[QUAD_SAMPLES + 1] = {order->count}, lists = 0;
    for (int bit = 0; bit < QUAD_PIXELS * samples; bit++) {
        size_t kept = order_sample(items, count, bit, order->keys), list = 0;
        for (; list < lists; list++) {
            bool same = starts[list + 1] - starts[list] == kept;
            for (size_t i = 0; same && i < kept; i++)
                same = order->layers[starts[list] + i].fragment == order->keys[i];
            if (same)
                break;
        }
        for (size_t i = 0; list == lists && i < kept; i++)
            add_layer(order, (uint32_t)order->keys[i], 0);
        if (list == lists)
            starts[++lists] = order->count;
        for (size_t i = 0; i < kept; i++)
            order->layers[starts[list] + i].coverage |= 1U << bit;
    }
}

/* Those in one plane, as glass's two draws are, are already in order. */
INLINED void order_run(struct order *order, const struct order_item *items, size_t count, int samples)
{
    bool planar = true;
    for (size_t i = 1; planar && i < count; i++) {
        const struct depth_plane *a = &items->fragment->depth, *b = &items[i].fragment->depth;
        planar = a->at == b->at && a->along_x == b->along_x && a->along_y == b->along_y;
    }
    if (!planar)
        order_each_sample(order, items, count, samples);
    for (size_t i = 0; planar && i < count; i++)
        add_layer(order, items[i].index, items[i].fragment->coverage);
}

INLINED int4 covers(const struct fragment *fragment, int sample)
{
    return (sample_bits(sample) & fragment->coverage) != 0;
}

/* Whether each is clearly behind the next all over the quad, in the order of the ranks. If so, it adds them. */
INLINED bool add_if_apart(struct order *order, const struct fragment *fragments, const uint32_t *indices, size_t count)
{
    const struct depth_plane *far = NULL;
    for (size_t i = 0; i < count; i++) {
        const struct fragment *fragment = &fragments[indices[order->ranks[i]]];
        const struct depth_plane *near = &fragment->depth;
        if (far) {
            float x = far->along_x - near->along_x, y = far->along_y - near->along_y;
            float least = far->at - near->at + 8 * (x + y) - 7 * (fabsf(x) + fabsf(y));
            if (!(least > 2 * depth_margin(8 * near->along_x, 8 * near->along_y))) {
                order->count -= i;
                return false;
            }
        }
        add_layer(order, indices[order->ranks[i]], fragment->coverage);
        far = near;
    }
    return true;
}

static void rank_by_centre(struct order *order, const struct fragment *fragments, const uint32_t *indices, size_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        const struct depth_plane *plane = &fragments[indices[i]].depth;
        order->keys[i] = key_of(plane->at + 8 * (plane->along_x + plane->along_y), i);
    }
    sort(order->keys, count);
    for (size_t i = 0; i < count; i++)
        order->ranks[i] = (uint32_t)order->keys[i];
    order->rank_count = count;
}

/* The ranks mostly hold at every sample. Only the runs in which they may not are ordered again. */
INLINED void order_quad(struct order *order, const struct fragment *fragments, const uint32_t *indices, size_t count,
                        int samples)
{
    struct order_item *items = order->items;
    float4 furthest[MOST_SAMPLES], nearest[MOST_SAMPLES];
    for (int sample = 0; sample < samples; sample++)
        nearest[sample] = -(furthest[sample] = float4_splat(-INFINITY));
    for (size_t i = count; i-- > 0;) {
        struct order_item *item = &items[i];
        const struct fragment *fragment = item->fragment = &fragments[item->index = indices[order->ranks[i]]];
        item->margin = depth_margin(8 * fragment->depth.along_x, 8 * fragment->depth.along_y);
        for (int sample = 0; sample < samples; sample++) {
            float4 depth = (item->depths[sample] = depth_at(fragment->depth, sample, samples)) + item->margin;
            item->furthest[sample] = furthest[sample] =
                float4_select(covers(fragment, sample) & (depth > furthest[sample]), depth, furthest[sample]);
        }
    }
    for (size_t first = 0, i = 0; i < count; i++) {
        int4 overlaps = {0};
        for (int sample = 0; i + 1 < count && sample < samples; sample++) {
            float4 depth = items[i].depths[sample];
            nearest[sample] =
                float4_select(covers(items[i].fragment, sample) & (depth < nearest[sample]), depth, nearest[sample]);
            overlaps |= items[i + 1].furthest[sample] >= nearest[sample];
        }
        if (int4_or_lanes(overlaps))
            continue;
        order_run(order, items + first, i + 1 - first, samples);
        first = i + 1;
    }
}

VECTORISED static void order_several(struct order *order, const struct fragment *fragments, const uint32_t *indices,
                                     size_t count, int samples)
{
    if (count == order->rank_count && add_if_apart(order, fragments, indices, count))
        return;
    rank_by_centre(order, fragments, indices, count);
    if (samples == 1)
        order_quad(order, fragments, indices, count, 1);
    else
        order_quad(order, fragments, indices, count, MOST_SAMPLES);
}

void order_add_quad(struct order *order, const struct fragment *fragments, const uint32_t *indices, size_t count,
                    int samples)
{
    if (count > order->item_room) {
        order->item_room = 2 * count;
        order->items = memory_resize(order->items, order->item_room, sizeof *order->items);
        order->keys = memory_resize(order->keys, order->item_room, sizeof *order->keys);
        order->ranks = memory_resize(order->ranks, order->item_room, sizeof *order->ranks);
    }
    if (count == 1)
        add_layer(order, *indices, fragments[*indices].coverage);
    else
        order_several(order, fragments, indices, count, samples);
}

void order_finish(struct order *order)
{
    free(order->layers);
    free(order->items);
    free(order->keys);
    free(order->ranks);
}

#include "render/visibility/raster/raster.h"

#include <stdlib.h>

#include "base/memory.h"
#include "render/visibility/raster/rasteriser.h"

/* Only the nearest of such draws shows. */
static bool is_opaque(const struct raster_draw *draw)
{
    return draw->blend == BLEND_REPLACE && draw->writes_depth && !draw->discards;
}

static bool tests_late(const struct raster_draw *draw)
{
    return draw->discards && draw->writes_depth;
}

/* `first_ids` has one more entry than there are draws. */
static size_t draw_of(const uint32_t *first_ids, size_t count, uint32_t id, size_t likely)
{
    if (id >= first_ids[likely] && id < first_ids[likely + 1])
        return likely;
    size_t low = 0;
    for (size_t high = count; high - low > 1;)
        *(id >= first_ids[(low + high) / 2] ? &low : &high) = (low + high) / 2;
    return low;
}

/* A counting sort, which keeps each draw's fragments in their order. `ends` is zeroed, and gets where each draw's end.
 */
static struct fragment *sort_by_draw(const struct rasteriser *rasteriser, const uint32_t *first_ids, size_t count,
                                     size_t *ends)
{
    struct fragment *sorted = memory_resize(NULL, rasteriser->fragment_count + 1, sizeof *sorted);
    for (size_t i = 0, draw = 0; i < rasteriser->fragment_count; i++)
        ends[(draw = draw_of(first_ids, count, rasteriser->fragments[i].triangle, draw)) + 1]++;
    for (size_t draw = 1; draw < count; draw++)
        ends[draw] += ends[draw - 1];
    for (size_t i = 0, draw = 0; i < rasteriser->fragment_count; i++)
        sorted[ends[draw = draw_of(first_ids, count, rasteriser->fragments[i].triangle, draw)]++] =
            rasteriser->fragments[i];
    return sorted;
}

static void draw_opaque(struct rasteriser *rasteriser, struct batcher *batcher, const struct raster_draw *draws,
                        size_t count, bool depth_only)
{
    uint32_t *first_ids = memory_zeroed(count + 1, sizeof *first_ids);
    size_t *ends = memory_zeroed(count + 1, sizeof *ends);
    for (size_t i = 0; i < count; i++) {
        first_ids[i + 1] = first_ids[i] + (uint32_t)draws[i].triangle_count;
        rasteriser_place(rasteriser, &draws[i]);
        rasteriser_find_nearest(rasteriser, &draws[i], first_ids[i]);
    }
    if (!depth_only)
        rasteriser_list_nearest(rasteriser);
    struct fragment *sorted = count > 1 ? sort_by_draw(rasteriser, first_ids, count, ends) : NULL;
    if (!sorted)
        batcher_add(batcher, draws, 0, rasteriser->fragments, rasteriser->fragment_count);
    for (size_t i = 0, first = 0; sorted && i < count; first = ends[i++])
        batcher_add(batcher, &draws[i], first_ids[i], sorted + first, ends[i] - first);
    rasteriser->fragment_count = 0;
    free(sorted);
    free(ends);
    free(first_ids);
}

/* All that passes the depth test is shaded, since it may show through what comes later. */
static void draw_in_order(struct rasteriser *rasteriser, struct batcher *batcher, const struct raster_draw *draw)
{
    enum { FRAGMENTS_AT_A_TIME = 4096 };
    rasteriser_place(rasteriser, draw);
    for (size_t next = 0; next < draw->triangle_count; rasteriser->fragment_count = 0) {
        next = rasteriser_list_fragments(rasteriser, draw, next, FRAGMENTS_AT_A_TIME);
        batcher_add(batcher, draw, 0, rasteriser->fragments, rasteriser->fragment_count);
    }
}

void raster_draw_all(struct batcher *batcher, const struct raster_pass *pass, const struct raster_draw *draws,
                     size_t count)
{
    struct rasteriser rasteriser = {pass->framebuffer, pass->front, pass->viewport, pass->scissor};
    batcher_begin(batcher, pass->framebuffer, pass->viewport, pass->shader);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && is_opaque(&draws[end]))
            end++;
        if (end > first) {
            draw_opaque(&rasteriser, batcher, draws + first, end - first, pass->depth_only);
            continue;
        }
        const struct raster_draw *draw = &draws[end++];
        draw_in_order(&rasteriser, batcher, draw);
        /* The next draw needs its depths, unless it tests late too. */
        if (tests_late(draw) && end < count && !tests_late(&draws[end]))
            batcher_flush(batcher);
    }
    batcher_flush(batcher);
    rasteriser_finish(&rasteriser);
}

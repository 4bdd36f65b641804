#include "render/visibility/raster/raster.h"

#include <stdlib.h>

#include "base/memory.h"
#include "render/visibility/raster/layers.h"

/* Only the nearest of such draws shows. */
static bool is_opaque(const struct raster_draw *draw)
{
    return draw->blend == BLEND_REPLACE && draw->writes_depth && !draw->discards;
}

static bool tests_late(const struct raster_draw *draw)
{
    return draw->discards && draw->writes_depth;
}

/* `first_ids` has one more entry than there are instances. */
static size_t instance_of(const uint32_t *first_ids, size_t count, uint32_t id, size_t likely)
{
    if (id >= first_ids[likely] && id < first_ids[likely + 1])
        return likely;
    size_t low = 0;
    for (size_t high = count; high - low > 1;)
        *(id >= first_ids[(low + high) / 2] ? &low : &high) = (low + high) / 2;
    return low;
}

/* A counting sort, which keeps each instance's fragments in their order. `ends` is zeroed, and gets where each one's
 * end.
 */
static struct fragment *sort_by_instance(const struct rasteriser *rasteriser, const uint32_t *first_ids, size_t count,
                                         size_t *ends)
{
    struct fragment *sorted = memory_resize(NULL, rasteriser->fragment_count + 1, sizeof *sorted);
    for (size_t i = 0, each = 0; i < rasteriser->fragment_count; i++)
        ends[(each = instance_of(first_ids, count, rasteriser->fragments[i].triangle, each)) + 1]++;
    for (size_t each = 1; each < count; each++)
        ends[each] += ends[each - 1];
    for (size_t i = 0, each = 0; i < rasteriser->fragment_count; i++)
        sorted[ends[each = instance_of(first_ids, count, rasteriser->fragments[i].triangle, each)]++] =
            rasteriser->fragments[i];
    return sorted;
}

/* An instance that shows, and its fragments. */
struct visible {
    struct raster_draw *draw;
    size_t instance, first, count;
};

static int by_draw(const void *a, const void *b)
{
    const struct visible *first = a, *second = b;
    if (first->draw != second->draw)
        return first->draw < second->draw ? -1 : 1;
    return first->instance < second->instance ? -1 : 1;
}

/* No two of the fragments share a sample, so the instances of a draw can be shaded together. */
static void shade_nearest(struct rasteriser *rasteriser, struct quad_packer *packer, struct raster_draw *const *draws,
                          size_t first, size_t count, const uint32_t *first_ids)
{
    size_t *ends = memory_zeroed(count + 1, sizeof *ends), visible_count = 0;
    rasteriser_list_nearest(rasteriser);
    struct fragment *sorted = count > 1 ? sort_by_instance(rasteriser, first_ids, count, ends) : NULL;
    ends[0] = sorted ? ends[0] : rasteriser->fragment_count;
    struct visible *visible = NULL;
    for (size_t i = 0, start = 0; i < count; start = ends[i++])
        if (ends[i] > start)
            *ARRAY_PUSH(visible, visible_count) = (struct visible){draws[first + i], first + i, start, ends[i] - start};
    if (visible)
        qsort(visible, visible_count, sizeof *visible, by_draw);
    for (size_t i = 0; i < visible_count; i++) {
        const struct visible *each = &visible[i];
        each->draw->select(each->draw, each->instance);
        quad_packer_add(packer, each->draw, each->instance, first_ids[each->instance - first],
                        (sorted ? sorted : rasteriser->fragments) + each->first, each->count);
    }
    rasteriser->fragment_count = 0;
    free(visible);
    free(sorted);
    free(ends);
}

static void draw_opaque(struct rasteriser *rasteriser, struct quad_packer *packer, struct raster_draw *const *draws,
                        size_t first, size_t count, bool depth_only)
{
    uint32_t *first_ids = memory_zeroed(count + 1, sizeof *first_ids);
    for (size_t i = 0; i < count; i++) {
        struct raster_draw *draw = draws[first + i];
        first_ids[i + 1] = first_ids[i] + (uint32_t)draw->triangle_count;
        draw->select(draw, first + i);
        rasteriser_place(rasteriser, draw);
        rasteriser_find_nearest(rasteriser, draw, first_ids[i]);
    }
    if (!depth_only)
        shade_nearest(rasteriser, packer, draws, first, count, first_ids);
    free(first_ids);
}

/* All that passes the depth test is shaded, since it may show through what comes later. */
static void draw_in_order(struct rasteriser *rasteriser, struct quad_packer *packer, struct raster_draw *draw,
                          size_t instance)
{
    enum { FRAGMENTS_AT_A_TIME = 4096 };
    draw->select(draw, instance);
    rasteriser_place(rasteriser, draw);
    for (size_t next = 0; next < draw->triangle_count; rasteriser->fragment_count = 0) {
        next = rasteriser_list_fragments(rasteriser, draw, next, FRAGMENTS_AT_A_TIME);
        quad_packer_add(packer, draw, instance, 0, rasteriser->fragments, rasteriser->fragment_count);
    }
}

void raster_draw_all(struct quad_packer *packer, const struct raster_pass *pass, struct raster_draw *const *draws,
                     size_t count)
{
    struct rasteriser rasteriser = {pass->framebuffer, pass->front, pass->viewport, pass->scissor};
    quad_packer_begin(packer, pass->framebuffer, pass->viewport, pass->shader);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && is_opaque(draws[end]))
            end++;
        if (end > first) {
            draw_opaque(&rasteriser, packer, draws, first, end - first, pass->depth_only);
            continue;
        }
        while (end < count && draws[end]->layered)
            end++;
        if (end > first) {
            layers_draw(&rasteriser, packer, draws, first, end - first);
            continue;
        }
        draw_in_order(&rasteriser, packer, draws[end++], first);
        /* The next draw needs its depths, unless it tests late too. */
        if (tests_late(draws[first]) && end < count && !tests_late(draws[end]))
            quad_packer_flush(packer);
    }
    quad_packer_flush(packer);
    rasteriser_finish(&rasteriser);
}

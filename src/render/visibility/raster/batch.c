#include "render/visibility/raster/batch.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/system/vector.h"

enum { ROW_QUADS = BATCH_WIDTH / 2, BATCH_QUADS = BATCH_PIXELS / QUAD_PIXELS, BATCH_FRAGMENTS = 4 * BATCH_QUADS };
enum { MOST_IN_A_QUAD = QUAD_PIXELS * MOST_SAMPLES, MOST_TRIED = 4, INTERPOLANTS = 512 };

struct batcher {
    struct framebuffer *framebuffer;
    struct viewport viewport;
    struct quad_shader shader;
    /* Quads are numbered on from one batch to the next, so that a tile's `latest` needs no clearing. */
    uint32_t first_number, count;
    uint32_t earlier[BATCH_QUADS]; /* the number of the quad before it at the same place */
    struct batch_run runs[BATCH_HEIGHT / 2];
    struct shaded_fragment fragments[BATCH_FRAGMENTS];
    size_t run_count, fragment_count;
    struct interpolant interpolants[INTERPOLANTS];
    float4 colours[BATCH_PIXELS], varyings[BATCH_BANDS][BATCH_PIXELS];
};

struct batcher *batcher_create(void)
{
    return memory_zeroed(1, sizeof(struct batcher));
}

void batcher_destroy(struct batcher *batcher)
{
    free(batcher);
}

void batcher_begin(struct batcher *batcher, struct framebuffer *framebuffer, struct viewport viewport,
                   struct quad_shader shader)
{
    batcher->framebuffer = framebuffer;
    batcher->viewport = viewport;
    batcher->shader = shader;
    batcher->first_number = 1;
    for (size_t i = 0; i < INTERPOLANTS; i++)
        batcher->interpolants[i].draw = NULL;
}

INLINED uint32_t pixel_of(uint32_t quad, int pixel)
{
    return quad / ROW_QUADS * 2 * BATCH_WIDTH + quad % ROW_QUADS * 2 + (uint32_t)(pixel / 2 * BATCH_WIDTH + pixel % 2);
}

static void end_run(struct batcher *batcher)
{
    if (!batcher->run_count)
        return;
    struct batch_run *run = &batcher->runs[batcher->run_count - 1];
    for (; batcher->count % ROW_QUADS; batcher->count++)
        for (int i = 0; i < run->draw->varying_count; i++)
            for (int pixel = 0; pixel < QUAD_PIXELS; pixel++)
                batcher->varyings[i][pixel_of(batcher->count, pixel)] =
                    batcher->varyings[i][pixel_of(batcher->count - 1, pixel)];
    run->rows = (int)batcher->count / ROW_QUADS * 2 - run->first_row;
    run->fragment_count = batcher->fragment_count - run->first_fragment;
}

void batcher_flush(struct batcher *batcher)
{
    end_run(batcher);
    if (batcher->count)
        batcher->shader.shade(batcher->shader.user, &(struct shading_batch){batcher->runs, batcher->run_count,
                                                                            (int)batcher->count / ROW_QUADS * 2,
                                                                            *batcher->varyings, batcher->colours});
    for (const struct batch_run *run = batcher->runs; run < batcher->runs + batcher->run_count; run++) {
        const struct raster_draw *draw = run->draw;
        blend_fragments(batcher->framebuffer,
                        (struct blend_state){draw->blend, draw->discards, draw->discards && draw->writes_depth},
                        batcher->fragments + run->first_fragment, run->fragment_count, batcher->colours, BATCH_WIDTH);
    }
    batcher->first_number += batcher->count;
    batcher->count = 0;
    batcher->run_count = batcher->fragment_count = 0;
}

static const struct batch_run *run_for(struct batcher *batcher, const struct raster_draw *draw, size_t spare)
{
    if (batcher->run_count && batcher->runs[batcher->run_count - 1].draw != draw)
        end_run(batcher);
    if (batcher->count + spare > BATCH_QUADS || batcher->fragment_count + spare > BATCH_FRAGMENTS)
        batcher_flush(batcher);
    if (!batcher->run_count || batcher->runs[batcher->run_count - 1].draw != draw)
        batcher->runs[batcher->run_count++] =
            (struct batch_run){draw, (int)batcher->count / ROW_QUADS * 2, .first_fragment = batcher->fragment_count};
    return &batcher->runs[batcher->run_count - 1];
}

INLINED bool can_merge(const struct batcher *batcher, const struct raster_draw *draw, uint32_t quad, uint32_t with)
{
    int4 close = ~(int4){0};
    for (int i = 0; i < draw->varying_count; i++) {
        const float4 *own = batcher->varyings[i] + pixel_of(quad, 0), *other = batcher->varyings[i] + pixel_of(with, 0);
        float4 change = float4_abs(other[1] - other[0]) + float4_abs(other[BATCH_WIDTH] - other[0]);
        change = float4_max(float4_max(change, __builtin_shufflevector(change, change, 1, 2, 0, 3)),
                            __builtin_shufflevector(change, change, 2, 0, 1, 3));
        float4 allowed = draw->tolerances[i].absolute + draw->tolerances[i].relative * change;
        for (int pixel = 0; pixel < QUAD_PIXELS; pixel++)
            close &= float4_abs(own[pixel_of(0, pixel)] - other[pixel_of(0, pixel)]) <= allowed;
    }
    return !int4_or_lanes(~close);
}

/* Interpolates into the next free quad, and keeps that unless an earlier one will do. */
INLINED uint32_t quad_for(struct batcher *batcher, const struct batch_run *run, const struct fragment *fragment,
                          uint32_t triangle)
{
    const struct raster_draw *draw = run->draw;
    struct interpolant *interpolant = &batcher->interpolants[triangle * 2654435761U >> 16 & (INTERPOLANTS - 1)];
    if (interpolant->draw != draw || interpolant->triangle != triangle)
        interpolant_set_up(interpolant, draw, triangle, batcher->viewport);
    struct barycentrics weights = interpolant_weights(interpolant, batcher->viewport, fragment->x, fragment->y);
    uint32_t quad = batcher->count;
    for (int i = 0; i < draw->varying_count; i++) {
        float4 values[QUAD_PIXELS];
        interpolant_values(interpolant, &weights, i, values);
        for (int pixel = 0; pixel < QUAD_PIXELS; pixel++)
            batcher->varyings[i][pixel_of(quad, pixel)] = values[pixel];
    }

    uint32_t *latest =
        &framebuffer_tile(batcher->framebuffer, fragment->x, fragment->y)->latest[tile_quad(fragment->x, fragment->y)];
    uint32_t first_of_run = batcher->first_number + (uint32_t)run->first_row / 2 * ROW_QUADS, number = *latest;
    for (int tried = 0; draw->tolerances && tried < MOST_TRIED && number >= first_of_run; tried++) {
        if (can_merge(batcher, draw, quad, number - batcher->first_number))
            return number - batcher->first_number;
        number = batcher->earlier[number - batcher->first_number];
    }
    batcher->earlier[quad] = *latest;
    *latest = batcher->first_number + quad;
    return batcher->count++;
}

VECTORISED static void add_each(struct batcher *batcher, const struct raster_draw *draw, uint32_t first_id,
                                const struct fragment *fragments, size_t count)
{
    const struct batch_run *run = NULL;
    for (const struct fragment *fragment = fragments; fragment < fragments + count; fragment++) {
        /* The fragments of one quad stay in one batch, so what merges does not depend on where batches end. */
        if (!run || batcher->count + MOST_IN_A_QUAD > BATCH_QUADS ||
            batcher->fragment_count + MOST_IN_A_QUAD > BATCH_FRAGMENTS)
            run = run_for(batcher, draw,
                          run && fragment[-1].x == fragment->x && fragment[-1].y == fragment->y ? 1 : MOST_IN_A_QUAD);
        uint32_t quad = quad_for(batcher, run, fragment, fragment->triangle - first_id);
        batcher->fragments[batcher->fragment_count++] = (struct shaded_fragment){*fragment, pixel_of(quad, 0)};
    }
}

void batcher_add(struct batcher *batcher, const struct raster_draw *draw, uint32_t first_id,
                 const struct fragment *fragments, size_t count)
{
    add_each(batcher, draw, first_id, fragments, count);
}

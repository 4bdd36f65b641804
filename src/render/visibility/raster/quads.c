#include "render/visibility/raster/quads.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/system/vector.h"

enum { ROW_QUADS = BAND_WIDTH / 2, BAND_QUADS = BAND_PIXELS / QUAD_PIXELS, BAND_FRAGMENTS = 4 * BAND_QUADS };
enum { MOST_IN_A_QUAD = QUAD_PIXELS * MOST_SAMPLES, MOST_TRIED = 4, INTERPOLANTS = 512 };

/* Where the colours of packed quads go. */
struct batch {
    struct quad_run runs[BAND_HEIGHT / 2];
    struct shaded_fragment fragments[BAND_FRAGMENTS];
    size_t run_count, fragment_count;
    int rows; /* 0 unless it is being shaded */
};

struct quad_packer {
    struct framebuffer *framebuffer;
    struct viewport viewport;
    struct quad_shader shader;
    float4 *kept;
    /* Quads are numbered on from one flush to the next, so that a tile's `latest` needs no clearing. */
    uint32_t first_number, count;
    size_t instance;              /* the last that was added */
    uint32_t first_of_instance;   /* the number of the first quad that its own may merge with */
    uint32_t earlier[BAND_QUADS]; /* the number of the quad before it at the same place */
    struct batch batches[2], *packing, *shading;
    struct interpolant interpolants[INTERPOLANTS];
    float4 colours[BAND_PIXELS], varyings[MOST_BANDS][BAND_PIXELS];
};

struct quad_packer *quad_packer_create(void)
{
    struct quad_packer *packer = memory_zeroed(1, sizeof *packer);
    packer->packing = &packer->batches[0];
    packer->shading = &packer->batches[1];
    return packer;
}

void quad_packer_destroy(struct quad_packer *packer)
{
    free(packer);
}

void quad_packer_begin(struct quad_packer *packer, struct framebuffer *framebuffer, struct viewport viewport,
                       struct quad_shader shader)
{
    packer->framebuffer = framebuffer;
    packer->viewport = viewport;
    packer->shader = shader;
    packer->first_number = 1;
    packer->instance = SIZE_MAX;
    for (size_t i = 0; i < INTERPOLANTS; i++)
        packer->interpolants[i].instance = SIZE_MAX;
}

INLINED uint32_t pixel_of(uint32_t quad, int pixel)
{
    return quad / ROW_QUADS * 2 * BAND_WIDTH + quad % ROW_QUADS * 2 + (uint32_t)(pixel / 2 * BAND_WIDTH + pixel % 2);
}

static void end_run(struct quad_packer *packer)
{
    if (!packer->packing->run_count)
        return;
    struct quad_run *run = &packer->packing->runs[packer->packing->run_count - 1];
    for (; packer->count % ROW_QUADS; packer->count++)
        for (int i = 0; i < run->draw->varying_count; i++)
            for (int pixel = 0; pixel < QUAD_PIXELS; pixel++)
                packer->varyings[i][pixel_of(packer->count, pixel)] =
                    packer->varyings[i][pixel_of(packer->count - 1, pixel)];
    run->rows = (int)packer->count / ROW_QUADS * 2 - run->first_row;
    run->fragment_count = packer->packing->fragment_count - run->first_fragment;
}

static void finish_shading(struct quad_packer *packer)
{
    struct batch *batch = packer->shading;
    if (!batch->rows)
        return;
    packer->shader.finish(packer->shader.user, batch->rows, packer->colours);
    batch->rows = 0;
    if (packer->kept) {
        blend_keep(packer->framebuffer, batch->fragments, batch->fragment_count, packer->colours, BAND_WIDTH,
                   packer->kept);
        packer->kept += batch->fragment_count * blend_kept_size(packer->framebuffer);
        return;
    }
    for (const struct quad_run *run = batch->runs; run < batch->runs + batch->run_count; run++) {
        const struct raster_draw *draw = run->draw;
        blend_fragments(packer->framebuffer,
                        (struct blend_state){draw->blend, draw->discards, draw->discards && draw->writes_depth},
                        batch->fragments + run->first_fragment, run->fragment_count, packer->colours, BAND_WIDTH);
    }
}

static void start_shading(struct quad_packer *packer)
{
    struct batch *batch = packer->packing;
    end_run(packer);
    const struct packed_quads quads = {batch->runs, batch->run_count, (int)packer->count / ROW_QUADS * 2,
                                       *packer->varyings, batch->fragments};
    if (quads.rows)
        packer->shader.sample(packer->shader.user, &quads);
    finish_shading(packer);
    batch->rows = packer->framebuffer->colourless ? 0 : quads.rows;
    if (batch->rows && packer->shader.start)
        packer->shader.start(packer->shader.user, &quads);
    packer->packing = packer->shading;
    packer->shading = batch;
    packer->packing->run_count = packer->packing->fragment_count = 0;
    packer->first_of_instance = packer->first_number += packer->count;
    packer->count = 0;
}

void quad_packer_flush(struct quad_packer *packer)
{
    start_shading(packer);
    finish_shading(packer);
}

void quad_packer_keep(struct quad_packer *packer, float4 *kept)
{
    quad_packer_flush(packer);
    packer->kept = kept;
}

static bool continues_run(const struct quad_packer *packer, const struct raster_draw *draw, size_t instance)
{
    const struct quad_run *last =
        packer->packing->run_count ? &packer->packing->runs[packer->packing->run_count - 1] : NULL;
    return last && last->draw == draw && (!draw->shaded_apart || last->instance == instance);
}

/* For so many more fragments. */
INLINED bool has_room(const struct quad_packer *packer, size_t spare)
{
    return packer->count + spare <= (size_t)packer->shader.rows / 2 * ROW_QUADS &&
           packer->packing->fragment_count + spare <= BAND_FRAGMENTS;
}

static const struct quad_run *run_for(struct quad_packer *packer, const struct raster_draw *draw, size_t instance,
                                      size_t spare)
{
    if (!continues_run(packer, draw, instance))
        end_run(packer);
    if (!has_room(packer, spare))
        start_shading(packer);
    if (!continues_run(packer, draw, instance))
        packer->packing->runs[packer->packing->run_count++] = (struct quad_run){
            draw, instance, (int)packer->count / ROW_QUADS * 2, .first_fragment = packer->packing->fragment_count};
    if (packer->instance != instance)
        packer->first_of_instance = packer->first_number + packer->count;
    packer->instance = instance;
    return &packer->packing->runs[packer->packing->run_count - 1];
}

INLINED bool can_merge(const struct quad_packer *packer, const struct raster_draw *draw, uint32_t quad, uint32_t with)
{
    int4 close = ~(int4){0};
    for (int i = 0; i < draw->varying_count; i++) {
        const float4 *own = packer->varyings[i] + pixel_of(quad, 0), *other = packer->varyings[i] + pixel_of(with, 0);
        float4 change = float4_abs(other[1] - other[0]) + float4_abs(other[BAND_WIDTH] - other[0]);
        change = float4_max(float4_max(change, __builtin_shufflevector(change, change, 1, 2, 0, 3)),
                            __builtin_shufflevector(change, change, 2, 0, 1, 3));
        float4 allowed = draw->tolerances[i].absolute + draw->tolerances[i].relative * change;
        for (int pixel = 0; pixel < QUAD_PIXELS; pixel++)
            close &= float4_abs(own[pixel_of(0, pixel)] - other[pixel_of(0, pixel)]) <= allowed;
    }
    return !int4_or_lanes(~close);
}

/* Interpolates into the next free quad, and keeps that unless an earlier one will do. */
INLINED uint32_t quad_for(struct quad_packer *packer, const struct quad_run *run, const struct fragment *fragment,
                          uint32_t triangle)
{
    const struct raster_draw *draw = run->draw;
    struct interpolant *interpolant = &packer->interpolants[triangle * 2654435761U >> 16 & (INTERPOLANTS - 1)];
    if (interpolant->instance != packer->instance || interpolant->triangle != triangle) {
        interpolant_set_up(interpolant, draw, triangle, packer->viewport);
        interpolant->instance = packer->instance;
    }
    struct barycentrics weights = interpolant_weights(interpolant, packer->viewport, fragment->x, fragment->y);
    uint32_t quad = packer->count;
    for (int i = 0; i < draw->varying_count; i++) {
        float4 values[QUAD_PIXELS];
        interpolant_values(interpolant, &weights, i, values);
        for (int pixel = 0; pixel < QUAD_PIXELS; pixel++)
            packer->varyings[i][pixel_of(quad, pixel)] = values[pixel];
    }

    uint32_t *latest =
        &framebuffer_tile(packer->framebuffer, fragment->x, fragment->y)->latest[tile_quad(fragment->x, fragment->y)];
    uint32_t number = *latest;
    for (int tried = 0; draw->tolerances && tried < MOST_TRIED && number >= packer->first_of_instance; tried++) {
        if (can_merge(packer, draw, quad, number - packer->first_number))
            return number - packer->first_number;
        number = packer->earlier[number - packer->first_number];
    }
    packer->earlier[quad] = *latest;
    *latest = packer->first_number + quad;
    return packer->count++;
}

VECTORISED static void add_each(struct quad_packer *packer, const struct raster_draw *draw, size_t instance,
                                uint32_t first_id, const struct fragment *fragments, size_t count)
{
    const struct quad_run *run = NULL;
    for (const struct fragment *fragment = fragments; fragment < fragments + count; fragment++) {
        /* The fragments of one quad are flushed together, so what merges does not depend on when that is. */
        if (!run || !has_room(packer, MOST_IN_A_QUAD))
            run = run_for(packer, draw, instance,
                          run && fragment[-1].x == fragment->x && fragment[-1].y == fragment->y ? 1 : MOST_IN_A_QUAD);
        uint32_t quad = quad_for(packer, run, fragment, fragment->triangle - first_id);
        packer->packing->fragments[packer->packing->fragment_count++] =
            (struct shaded_fragment){*fragment, pixel_of(quad, 0), (uint32_t)instance};
    }
}

void quad_packer_add(struct quad_packer *packer, const struct raster_draw *draw, size_t instance, uint32_t first_id,
                     const struct fragment *fragments, size_t count)
{
    add_each(packer, draw, instance, first_id, fragments, count);
    /* What is listed next depends on these depths, and what merges on what is listed. */
    if (draw->tolerances)
        finish_shading(packer);
}

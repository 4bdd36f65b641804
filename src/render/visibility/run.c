#include "render/visibility/run.h"

#include <stdlib.h>
#include <string.h>

#include "render/draw.h"
#include "render/visibility/prepare.h"
#include "render/visibility/raster/raster.h"

/* What a raster_draw stands for. */
struct draw_source {
    struct vertex_stage stage;
    const struct draw *draw;
    struct merge_tolerance tolerances[MATERIAL_VARYINGS];
};

struct batch_shading {
    struct plan *plan;
    const struct step *step;
    struct builtin_state state;
    struct gpu_target *target;
    struct gpu_texture *varyings;
};

static const struct deferred_draw *deferred_of(const struct batch_run *run)
{
    return ((const struct draw_source *)run->draw->user)->draw->deferred;
}

/* Whatever might be discarded is, so that all that could show behind it is reached too. */
static void mark_blocks(void *user, const struct shading_batch *batch)
{
    (void)user;
    for (const struct batch_run *run = batch->runs; run < batch->runs + batch->run_count; run++)
        sampled_maps_mark(&deferred_of(run)->maps, batch, run, deferred_of(run)->layout.second_uvs);
    for (int i = 0; i < batch->rows * BATCH_WIDTH; i++)
        batch->colours[i] = float4_splat(DISCARDED_ALPHA);
}

static void shade(void *user, const struct shading_batch *batch)
{
    struct batch_shading *shading = user;
    int bands = 0;
    for (const struct batch_run *run = batch->runs; run < batch->runs + batch->run_count; run++) {
        const struct deferred_draw *deferred = deferred_of(run);
        sampled_maps_read(&deferred->maps, batch, run, deferred->layout.second_uvs);
        bands = (int)fmax(bands, deferred->layout.count + sampled_maps_bands(&deferred->maps));
    }
    for (int i = 0; i < bands; i++)
        gpu_texture_write(shading->varyings, (struct rect){0, i * BATCH_HEIGHT, BATCH_WIDTH, batch->rows},
                          (const float *)(batch->varyings + (size_t)i * BATCH_PIXELS));
    gpu_target_begin(shading->target, 0, (float[]){0, 0, 0, DISCARDED_ALPHA});
    for (const struct batch_run *run = batch->runs; run < batch->runs + batch->run_count; run++) {
        const struct draw_source *source = run->draw->user;
        shading->state.model = source->stage.model;
        draw_use_program(shading->plan, shading->step, source->draw, &shading->state);
        gpu_draw(source->draw->program, &(struct gpu_draw){.ranges = &(struct draw_range){DRAW_TRIANGLES, 0, 3},
                                                           .range_count = 1,
                                                           .depth = DEPTH_OFF,
                                                           .blend = BLEND_REPLACE,
                                                           .scissor = {0, run->first_row, BATCH_WIDTH, run->rows}});
    }
    gpu_target_read_rows(shading->target, batch->rows, (float *)batch->colours);
}

static struct raster_draw describe(const struct ordered_draw *ordered, const struct builtin_state *state,
                                   struct draw_source *source)
{
    const struct draw *draw = ordered->draw;
    const struct deferred_draw *deferred = draw->deferred;
    const struct viewpoint *viewpoint = &state->viewpoint;
    *source = (struct draw_source){vertex_stage_make(&deferred->layout, ordered->part->mesh,
                                                     glms_mat4_mul(state->turn, ordered->part->transform),
                                                     viewpoint->view, viewpoint->projection, viewpoint->eye),
                                   draw};
    vertex_tolerances(&source->stage, source->tolerances);
    return (struct raster_draw){.vertex_count = draw->mesh->vertices.rows,
                                .triangle_count = deferred->triangles->index_count / 3,
                                .corners = deferred->triangles->indices,
                                .cull = ordered->cull,
                                .mirrored = source->stage.handedness < 0,
                                .blend = draw->blend,
                                .writes_depth = draw->depth == DEPTH_ON,
                                .discards = deferred->discards,
                                .peel = deferred->peel,
                                .varying_count = deferred->layout.count,
                                .tolerances = deferred->merges ? source->tolerances : NULL,
                                .place = vertex_place,
                                .vary = vertex_vary,
                                .user = source};
}

static bool draw_background(struct plan *plan, const struct step *step, const struct builtin_state *state,
                            struct arena *poses, struct image *image, struct error *err)
{
    const float *clear = step->desc.target.clear.raw;
    if (step_has_forward_draws(step)) {
        gpu_target_begin(step->target, 0, clear);
        draws_issue(plan, step, state, poses);
        return gpu_target_read_premultiplied(step->target, image, err);
    }
    if (!image_allocate(image, step->fitted.width, step->fitted.height,
                        step->fitted.format == FORMAT_RGBA8 ? IMAGE_8_BIT : IMAGE_FLOAT, err))
        return false;
    uint8_t levels[4];
    for (int c = 0; c < 4; c++)
        levels[c] = (uint8_t)lroundf(clear[c] * 255);
    image_fill(image, (struct rect){0, 0, image->width, image->height},
               image->format == IMAGE_FLOAT ? (const void *)clear : levels);
    return true;
}

static struct viewport viewport_of(const struct builtin_state *state)
{
    const struct rect *area = &state->window.area;
    int scale = state->window.scale;
    return (struct viewport){{state->size.width * scale, state->size.height * scale},
                             area->x * scale,
                             (state->size.height - area->y - area->height) * scale};
}

static void rasterise(struct plan *plan, const struct step *step, const struct builtin_state *state,
                      struct arena *poses, struct raster_pass pass)
{
    size_t count, used = 0;
    struct ordered_draw *ordered = draws_in_order(step, state, poses, &count);
    struct draw_source *sources = memory_zeroed(count, sizeof *sources);
    struct raster_draw *draws = memory_zeroed(count, sizeof *draws);
    for (size_t i = 0; i < count; i++)
        if (ordered[i].draw->deferred)
            draws[used++] = describe(&ordered[i], state, &sources[i]);
    /* What merges could differ from the real frame, which must find all its blocks. */
    for (size_t i = 0; pass.shader.shade && i < used; i++)
        draws[i].tolerances = NULL;
    struct batch_shading shading = {plan, step, *state, plan->cache->device->shaded,
                                    gpu_target_texture(plan->cache->device->varyings, 0)};
    struct device *device = plan->cache->device;
    device->batcher = device->batcher ? device->batcher : batcher_create();
    pass.shader = pass.shader.shade ? pass.shader : (struct quad_shader){shade, &shading};
    raster_draw_all(device->batcher, &pass, draws, used);
    free(draws);
    free(sources);
    free(ordered);
}

/* `area` counts from the bottom left, as the texture does. */
static void upload(const struct step *step, const struct image *image, struct rect area)
{
    for (int y = area.y; area.width && y < area.y + area.height; y++)
        gpu_texture_write(gpu_target_texture(step->target, 0), (struct rect){area.x, y, area.width, 1},
                          (const float *)image_at(image, area.x, image->height - 1 - y));
    gpu_target_end(step->target);
}

/* Others peel by its depths, so where its maps can cut it, it is really drawn. */
static bool run_front_early(struct plan *plan, struct step *step, const struct builtin_state *state,
                            struct arena *poses, struct error *err)
{
    struct mapped_pictures needed = {0};
    for (const struct draw *draw = step->draws; draw < step->draws + step->draw_count; draw++)
        for (size_t i = 0; draw->deferred->discards && i < draw->deferred->maps.count; i++)
            mapped_pictures_add(&needed, draw->deferred->maps.items[i].picture);
    bool ok = mapped_pictures_build(&needed, false, plan->cache->assets, plan->threads, err);
    mapped_pictures_finish(&needed);
    return ok && deferred_run(plan, step, state, poses, &plan->cache->device->scratch, err);
}

bool deferred_mark(struct plan *plan, struct step *step, const struct builtin_state *state, struct arena *poses,
                   struct error *err)
{
    if (step->desc.deferred == DEFERRED_FRONT)
        return run_front_early(plan, step, state, poses, err);
    struct device *device = plan->cache->device;
    struct image *image = &device->scratch;
    if (!image_resize(image, step->fitted.width, step->fitted.height, err))
        return false;
    struct rect whole = {0, 0, image->width, image->height};
    image_fill(image, whole, (uint8_t[4]){0});
    framebuffer_begin(&device->framebuffer, image, step->fitted.samples > 1 ? MOST_SAMPLES : 1);
    rasterise(plan, step, state, poses,
              (struct raster_pass){&device->framebuffer, &device->front, viewport_of(state), whole, {mark_blocks}});
    return true;
}

bool deferred_run(struct plan *plan, struct step *step, const struct builtin_state *state, struct arena *poses,
                  struct image *image, struct error *err)
{
    enum { FILTER_REACH = 2 };
    struct device *device = plan->cache->device;
    enum deferred_kind kind = step->desc.deferred;
    struct framebuffer *framebuffer = kind == DEFERRED_FRONT ? &device->front : &device->framebuffer;
    if (!draw_background(plan, step, state, poses, image, err))
        return false;
    framebuffer_begin(framebuffer, image, step->fitted.samples > 1 ? MOST_SAMPLES : 1);
    struct rect area = {0, 0, image->width, image->height};
    const int *x = device->front.reach[0], *y = device->front.reach[1];
    if (kind == DEFERRED_UNDER_FRONT)
        area =
            rect_intersect(area, (struct rect){x[0] - FILTER_REACH, y[0] - FILTER_REACH,
                                               x[1] - x[0] + 2 * FILTER_REACH + 1, y[1] - y[0] + 2 * FILTER_REACH + 1});
    rasterise(plan, step, state, poses,
              (struct raster_pass){framebuffer, &device->front, viewport_of(state), area,
                                   .depth_only = kind == DEFERRED_FRONT});
    if (kind != DEFERRED_FRONT)
        framebuffer_resolve(framebuffer, step->fitted.opaque);
    if (kind != DEFERRED_FRONT && !step->desc.output)
        upload(step, image, area);
    image->opaque = step->fitted.opaque;
    if (step->desc.output && step->desc.channel == CHANNEL_COLOR && !image->opaque)
        image_unpremultiply(image, (struct rect){0, 0, image->width, image->height});
    return gpu_check(device->gpu, err);
}

#include "render/visibility/run.h"

#include <math.h>
#include <stdlib.h>

#include "render/gl/issue.h"
#include "render/graph/uniforms.h"
#include "render/visibility/prepared.h"
#include "render/visibility/raster/raster.h"

/* A device's workspace. */
struct workspace {
    struct gpu_target *varyings, *shaded; /* the first only grows */
    struct quad_packer *packer;
    struct framebuffer framebuffer, front; /* the second is that of a step with USE_DEPTH */
    struct image scratch;
};

static void destroy_workspace(void *user)
{
    struct workspace *workspace = user;
    gpu_target_destroy(workspace->varyings);
    gpu_target_destroy(workspace->shaded);
    quad_packer_destroy(workspace->packer);
    framebuffer_finish(&workspace->framebuffer);
    framebuffer_finish(&workspace->front);
    image_finish(&workspace->scratch);
    free(workspace);
}

static bool fit_workspace(struct device *device, struct visibility_graph *prepared, struct error *err)
{
    if (!device->workspace) {
        device->workspace = memory_zeroed(1, sizeof(struct workspace));
        device->destroy_workspace = destroy_workspace;
    }
    struct workspace *workspace = device->workspace;
    workspace->packer = workspace->packer ? workspace->packer : quad_packer_create();
    struct gpu_target_desc band = {BAND_WIDTH, BAND_HEIGHT, 1, FORMAT_RGBA32F}, bands = band;
    bands.height = (int)fmax(prepared->bands * BAND_HEIGHT,
                             workspace->varyings ? gpu_target_desc(workspace->varyings)->height : 0);
    bool made;
    if (!device_fit_target(device, &workspace->varyings, &bands, &made, err))
        return false;
    prepared->varyings.uploaded = gpu_target_texture(workspace->varyings, 0);
    return device_fit_target(device, &workspace->shaded, &band, &made, err);
}

/* One step in one frame. */
struct step_run {
    struct graph *graph;
    const struct graph_step *step;
    struct workspace *workspace;
    struct builtin_state state;
    struct posed_instance *instances;
    size_t background_count, count; /* the background's instances come first */
};

static struct step_run step_run_begin(struct graph *graph, const struct graph_step *step)
{
    struct step_run run = {graph, step, graph_device(graph)->workspace, graph_step_state(graph, step)};
    run.instances = posing_list(&graph->posing, step->planned, &run.state, &run.count);
    while (run.background_count < run.count && run.instances[run.background_count].draw->shader)
        run.background_count++;
    return run;
}

/* One draw in one frame: a raster_draw's `user`. */
struct draw_run {
    struct vertex_stage stage;
    struct raster_draw raster;
    struct step_run *run;
    const struct visibility_draw *prepared;
    struct merge_tolerance tolerances[MOST_VARYINGS];
};

static const struct posed_instance *select_state(struct step_run *run, size_t instance)
{
    const struct posed_instance *posed = &run->instances[run->background_count + instance];
    posing_select(&run->state, posed);
    return posed;
}

static void select_instance(struct raster_draw *raster, size_t instance)
{
    struct draw_run *draw = raster->user;
    const struct posed_instance *posed = select_state(draw->run, instance);
    vertex_select(&draw->stage, posed->part->mesh, &draw->run->state);
    raster->cull = posed->cull;
    raster->mirrored = draw->stage.handedness < 0;
    if (raster->tolerances)
        vertex_tolerances(&draw->stage, draw->tolerances);
}

static const struct visibility_draw *prepared_of(const struct quad_run *rows)
{
    return ((const struct draw_run *)rows->draw->user)->prepared;
}

/* Whatever might be discarded is, so that all that could show behind it is reached too. */
static void mark_blocks(void *user, const struct packed_quads *quads)
{
    (void)user;
    for (const struct quad_run *rows = quads->runs; rows < quads->runs + quads->run_count; rows++)
        sampled_maps_mark(&prepared_of(rows)->maps, quads, rows, &prepared_of(rows)->layout);
    for (int i = 0; i < quads->rows * BAND_WIDTH; i++)
        quads->colours[i] = float4_splat(DISCARDED_ALPHA);
}

static void shade(void *user, const struct packed_quads *quads)
{
    struct step_run *run = user;
    int bands = 0;
    for (const struct quad_run *rows = quads->runs; rows < quads->runs + quads->run_count; rows++) {
        const struct visibility_draw *prepared = prepared_of(rows);
        sampled_maps_read(&prepared->maps, quads, rows, &prepared->layout);
        bands = (int)fmax(bands, prepared->layout.bands + sampled_maps_bands(&prepared->maps));
    }
    for (int i = 0; i < bands; i++)
        gpu_texture_write(gpu_target_texture(run->workspace->varyings, 0),
                          (struct rect){0, i * BAND_HEIGHT, BAND_WIDTH, quads->rows},
                          (const float *)(quads->varyings + (size_t)i * BAND_PIXELS));

    gpu_target_begin(run->workspace->shaded, 0, (float[]){0, 0, 0, DISCARDED_ALPHA});
    for (const struct quad_run *rows = quads->runs; rows < quads->runs + quads->run_count; rows++) {
        const struct graph_draw *draw = graph_draw_of(run->step, select_state(run, rows->instance));
        uniforms_set(run->graph, run->step, draw, &run->state);
        gpu_draw(draw->program, &(struct gpu_draw){.ranges = &(struct draw_range){DRAW_TRIANGLES, 0, 3},
                                                   .range_count = 1,
                                                   .depth = DEPTH_OFF,
                                                   .blend = draw->blend,
                                                   .scissor = {0, rows->first_row, BAND_WIDTH, rows->rows}});
    }
    gpu_target_read_rows(run->workspace->shaded, quads->rows, (float *)quads->colours);
}

static struct viewport viewport_of(const struct builtin_state *state)
{
    const struct rect *area = &state->window.area;
    int scale = state->window.scale;
    return (struct viewport){{state->size.width * scale, state->size.height * scale},
                             area->x * scale,
                             (state->size.height - area->y - area->height) * scale};
}

/* With `marking`, nothing is shaded, and the maps' blocks that would be read are flagged. */
static void rasterise(struct step_run *run, struct framebuffer *framebuffer, struct rect area, bool marking)
{
    const struct graph_step *step = run->step;
    struct draw_run *draws = memory_zeroed(step->draw_count, sizeof *draws);
    for (size_t i = 0; i < step->draw_count; i++) {
        const struct visibility_draw *prepared = (const struct visibility_draw *)step->prepared + i;
        draws[i] = (struct draw_run){{&prepared->layout}, prepared->raster, run, prepared};
        draws[i].raster.select = select_instance;
        draws[i].raster.user = &draws[i];
        /* What merges could differ from the real frame, which must find all its blocks. */
        draws[i].raster.tolerances = prepared->merges && !marking ? draws[i].tolerances : NULL;
        draws[i].raster.shaded_apart = step->draws[i].per_instance;
    }
    size_t count = run->count - run->background_count;
    struct raster_draw **list = memory_zeroed(count, sizeof(void *));
    for (size_t i = 0; i < count; i++)
        list[i] = &draws[graph_draw_of(step, &run->instances[run->background_count + i]) - step->draws].raster;
    raster_draw_all(run->workspace->packer,
                    &(struct raster_pass){framebuffer,
                                          &run->workspace->front,
                                          viewport_of(&run->state),
                                          area,
                                          {marking ? mark_blocks : shade, run},
                                          step->desc.use == USE_DEPTH},
                    list, count);
    free(list);
    free(draws);
}

static bool draw_background(const struct step_run *run, struct image *image, struct error *err)
{
    const struct graph_step *step = run->step;
    const float *clear = step->desc.target.clear.raw;
    if (step->cannot_blend)
        return gpu_require(graph_device(run->graph)->gpu, GPU_FLOAT_BLEND, NOWHERE, err);
    if (run->background_count) {
        gpu_target_begin(step->target, 0, clear);
        issue_instances(run->graph, step, run->state, run->instances, run->background_count);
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

/* `area` counts from the bottom left, as the texture does. */
static void upload(const struct graph_step *step, const struct image *image, struct rect area)
{
    for (int y = area.y; area.width && y < area.y + area.height; y++)
        gpu_texture_write(gpu_target_texture(step->target, 0), (struct rect){area.x, y, area.width, 1},
                          (const float *)image_at(image, area.x, image->height - 1 - y));
    gpu_target_end(step->target);
}

static void draw_objects(struct step_run *run, struct image *image)
{
    enum { FILTER_REACH = 2 };
    const struct graph_step *step = run->step;
    struct workspace *workspace = run->workspace;
    struct framebuffer *framebuffer = step->desc.use == USE_DEPTH ? &workspace->front : &workspace->framebuffer;
    framebuffer_begin(framebuffer, image, step->fitted.samples > 1 ? MOST_SAMPLES : 1);
    struct rect whole = {0, 0, image->width, image->height}, area = whole;
    const int *x = workspace->front.reach[0], *y = workspace->front.reach[1];
    if (step->desc.use == USE_UNDER_DEPTH)
        area =
            rect_intersect(area, (struct rect){x[0] - FILTER_REACH, y[0] - FILTER_REACH,
                                               x[1] - x[0] + 2 * FILTER_REACH + 1, y[1] - y[0] + 2 * FILTER_REACH + 1});
    rasterise(run, framebuffer, area, false);
    if (step->desc.use == USE_DEPTH)
        return;
    framebuffer_resolve(framebuffer, step->fitted.opaque);
    image->opaque = step->fitted.opaque;
    if (!step->desc.output)
        upload(step, image, area);
    else if (step->desc.channel == CHANNEL_COLOR && !image->opaque)
        image_unpremultiply(image, whole);
}

bool visibility_run(struct graph *graph, struct graph_step *step, struct frame *frame, struct error *err)
{
    struct step_run run = step_run_begin(graph, step);
    struct image *out = step->desc.output ? &frame->images[step->desc.channel] : NULL;
    struct image *image = out && step->desc.image_format != IMAGE_16_BIT ? out : &run.workspace->scratch;
    bool ok = draw_background(&run, image, err);
    if (ok)
        draw_objects(&run, image);
    free(run.instances);
    return ok && gpu_check(graph_device(graph)->gpu, err) &&
           (!out || image == out || image_convert(image, IMAGE_16_BIT, out, err));
}

/* Others peel by its depths, so where its maps can cut it, it is really drawn. */
static bool run_front_early(struct graph *graph, struct graph_step *step, struct error *err)
{
    struct mapped_images needed = {0};
    const struct visibility_draw *draws = step->prepared;
    for (const struct visibility_draw *draw = draws; draw < draws + step->draw_count; draw++)
        for (size_t i = 0; draw->raster.discards && i < draw->maps.count; i++)
            mapped_images_add(&needed, draw->maps.items[i].image);
    bool ok = mapped_images_build(&needed, false, graph->plan->cache->assets, graph->threads, err);
    mapped_images_finish(&needed);
    return ok && visibility_run(graph, step, NULL, err);
}

/* Goes through the step without shading, and flags the blocks of its maps that it will read. */
static bool mark_step(struct graph *graph, struct graph_step *step, struct error *err)
{
    if (step->desc.use == USE_DEPTH)
        return run_front_early(graph, step, err);
    struct workspace *workspace = graph_device(graph)->workspace;
    struct image *image = &workspace->scratch;
    if (!image_resize(image, step->fitted.width, step->fitted.height, err))
        return false;
    struct rect whole = {0, 0, image->width, image->height};
    image_fill(image, whole, (uint8_t[4]){0});
    framebuffer_begin(&workspace->framebuffer, image, step->fitted.samples > 1 ? MOST_SAMPLES : 1);
    struct step_run run = step_run_begin(graph, step);
    rasterise(&run, &workspace->framebuffer, whole, true);
    free(run.instances);
    return true;
}

/* For one small picture, most of a large map is out of reach. It costs little to find out which parts are not. */
bool visibility_begin_frame(struct graph *graph, struct error *err)
{
    enum { TEXELS_FOR_A_PIXEL = 8 };
    struct visibility_graph *prepared = graph->prepared;
    if (!fit_workspace(graph_device(graph), prepared, err))
        return false;
    struct size size = graph->posing.view.resolution;
    bool in_part =
        graph->one_frame && !graph->plan->windowed &&
        mapped_images_new_texels(&prepared->mipmaps) / TEXELS_FOR_A_PIXEL > (size_t)size.width * (size_t)size.height;
    for (struct graph_step *step = graph->steps; in_part && step < graph->steps + graph->step_count; step++)
        if (step->back_end == graph->back_end && !mark_step(graph, step, err))
            return false;
    return mapped_images_build(&prepared->mipmaps, in_part, graph->plan->cache->assets, graph->threads, err);
}

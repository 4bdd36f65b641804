#include "render/visibility/shade.h"

#include <math.h>
#include <stdlib.h>

#include "render/graph/uniforms.h"
#include "render/visibility/geometry.h"
#include "render/visibility/prepare.h"
#include "render/visibility/raster/raster.h"
#include "render/visibility/workspace.h"

/* One draw in one frame: a raster_draw's `user`. */
struct frame_draw {
    struct vertex_stage stage;
    struct raster_draw raster;
    struct shade_request *request;
    const struct visibility_draw *prepared;
    struct merge_tolerance tolerances[MOST_VARYINGS];
};

static const struct posed_instance *select_state(struct shade_request *request, size_t instance)
{
    const struct posed_instance *posed = &request->instances[instance];
    posing_select(&request->state, posed);
    return posed;
}

static void select_instance(struct raster_draw *raster, size_t instance)
{
    struct frame_draw *draw = raster->user;
    const struct posed_instance *posed = select_state(draw->request, instance);
    vertex_select(&draw->stage, posed->part->mesh, &draw->request->state);
    raster->cull = posed->cull;
    raster->mirrored = draw->stage.handedness < 0;
    if (raster->tolerances)
        vertex_tolerances(&draw->stage, draw->tolerances);
}

static const struct visibility_draw *prepared_of(const struct quad_run *rows)
{
    return ((const struct frame_draw *)rows->draw->user)->prepared;
}

static void mark_blocks(void *user, const struct packed_quads *quads)
{
    (void)user;
    for (const struct quad_run *rows = quads->runs; rows < quads->runs + quads->run_count; rows++)
        sampled_maps_mark(&prepared_of(rows)->maps, quads, rows, &prepared_of(rows)->layout);
}

/* Whatever might be discarded is, so that all that could show behind it is marked too. */
static void discard_all(void *user, int rows, float4 *colours)
{
    (void)user;
    for (int i = 0; i < rows * BAND_WIDTH; i++)
        colours[i] = float4_splat(DISCARDED_ALPHA);
}

static void read_maps(void *user, const struct packed_quads *quads)
{
    const struct shade_request *request = user;
    for (const struct quad_run *rows = quads->runs; rows < quads->runs + quads->run_count; rows++) {
        const struct visibility_draw *prepared = prepared_of(rows);
        sampled_maps_read(&prepared->maps, quads, rows, &prepared->layout);
        if (request->frame)
            geometry_store(&(struct geometry_pass){request->graph->plan, &request->state, request->instances,
                                                   request->framebuffer, request->frame},
                           prepared, quads, rows);
    }
}

static void start_driver(void *user, const struct packed_quads *quads)
{
    struct shade_request *request = user;
    const struct workspace *workspace = graph_device(request->graph)->workspace;
    int bands = 0;
    for (const struct quad_run *rows = quads->runs; rows < quads->runs + quads->run_count; rows++)
        bands = (int)fmax(bands, prepared_of(rows)->layout.bands + sampled_maps_bands(&prepared_of(rows)->maps));
    for (int i = 0; i < bands; i++)
        gpu_texture_write(gpu_target_texture(workspace->varyings, 0),
                          (struct rect){0, i * BAND_HEIGHT, BAND_WIDTH, quads->rows},
                          (const float *)(quads->varyings + (size_t)i * BAND_PIXELS));

    gpu_target_begin(workspace->shaded, 0, (float[]){0, 0, 0, DISCARDED_ALPHA});
    for (const struct quad_run *rows = quads->runs; rows < quads->runs + quads->run_count; rows++) {
        const struct graph_draw *draw = graph_draw_of(request->step, select_state(request, rows->instance));
        uniforms_set(request->graph, request->step, draw, &request->state);
        gpu_draw(draw->program, &(struct gpu_draw){.ranges = &(struct draw_range){DRAW_TRIANGLES, 0, 3},
                                                   .range_count = 1,
                                                   .depth = DEPTH_OFF,
                                                   .blend = draw->blend,
                                                   .scissor = {0, rows->first_row, BAND_WIDTH, rows->rows}});
    }
    gpu_flush(graph_device(request->graph)->gpu);
}

static void read_colours(void *user, int rows, float4 *colours)
{
    const struct workspace *workspace = graph_device(((const struct shade_request *)user)->graph)->workspace;
    gpu_target_read_rows(workspace->shaded, rows, (float *)colours);
}

static struct viewport viewport_of(const struct builtin_state *state)
{
    const struct rect *area = &state->window.area;
    int scale = state->window.scale;
    return (struct viewport){{state->size.width * scale, state->size.height * scale},
                             area->x * scale,
                             (state->size.height - area->y - area->height) * scale};
}

void shade_instances(struct shade_request *request)
{
    enum { ROWS_WITHOUT_DRIVER = 16 }; /* which stay in the cache */
    struct workspace *workspace = graph_device(request->graph)->workspace;
    const struct graph_step *step = request->step;
    struct frame_draw *draws = memory_zeroed(step->planned->list.count, sizeof *draws);
    for (size_t i = 0; i < step->planned->list.count; i++) {
        const struct visibility_draw *prepared = (const struct visibility_draw *)step->prepared + i;
        draws[i] = (struct frame_draw){{&prepared->layout}, prepared->raster, request, prepared};
        draws[i].raster.select = select_instance;
        draws[i].raster.user = &draws[i];
        /* What merges could differ from the real frame, which must find all its blocks. */
        draws[i].raster.tolerances = prepared->merges && !request->marking ? draws[i].tolerances : NULL;
        draws[i].raster.shaded_apart = step->draws[i].per_instance;
    }
    size_t count = request->count;
    struct raster_draw **list = memory_zeroed(count, sizeof(void *));
    for (size_t i = 0; i < count; i++)
        list[i] = &draws[graph_draw_of(step, &request->instances[i]) - step->draws].raster;
    int rows = request->frame ? ROWS_WITHOUT_DRIVER : gpu_target_desc(workspace->shaded)->height;
    const struct quad_shader marker = {mark_blocks, NULL, discard_all, rows, request},
                             shader = {read_maps, start_driver, read_colours, rows, request};
    raster_draw_all(request->frame ? workspace->channels_packer : workspace->packer,
                    &(struct raster_pass){request->framebuffer, &workspace->front, viewport_of(&request->state),
                                          request->area, request->marking ? marker : shader,
                                          step->desc.use == USE_DEPTH},
                    list, count);
    free(list);
    free(draws);
}

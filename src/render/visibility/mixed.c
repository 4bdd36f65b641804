#include "render/visibility/mixed.h"

#include "image/origin.h"
#include "render/gl/forward.h"
#include "render/visibility/prepare.h"
#include "render/visibility/raster/raster.h"
#include "render/visibility/shade.h"
#include "render/visibility/workspace.h"

/* With fewer in a run, handing its samples over costs more than the driver's own rasteriser would. */
enum { FEWEST_TRIANGLES = 10000 };

static bool takes(const struct step *step)
{
    return step->desc.output && step->desc.channel == CHANNEL_COLOR;
}

static bool has_enough_triangles(const struct model *model)
{
    size_t triangles = 0, runs = 1;
    for (size_t i = 0; i < model->part_count; i++) {
        size_t count = mesh_triangle_count(&model->parts[i].surface->mesh);
        triangles += count;
        runs += !count; /* lines and points end a run */
    }
    return triangles / runs >= FEWEST_TRIANGLES;
}

static void **verdict_of(struct map *verdicts, const struct draw *draw)
{
    return map_slot(verdicts, &draw->given->object->model, sizeof(void *));
}

/* Flags the draws that go through the visibility buffer, and returns their triangles. The CPU's depths and the driver's
 * may differ in the last bit, so surfaces that might coincide keep to one side: a model's, wherever it is used. */
static double choose_draws(const struct step *step, bool *chosen)
{
    static const char taken, left;
    const struct draw_list *list = &step->list;
    struct map verdicts = {0};
    for (const struct draw *draw = list->draws; draw < list->draws + list->count; draw++) {
        void **verdict = verdict_of(&verdicts, draw);
        if (!*verdict)
            *verdict = (void *)(has_enough_triangles(draw->given->object->model) ? &taken : &left);
        if (*verdict == &taken && mesh_has_surface(draw->mesh) &&
            (!prepare_can_rasterise(draw->group) || prepare_blend(step->plan, draw) != BLEND_REPLACE))
            *verdict = (void *)&left;
    }
    double triangles = 0;
    for (size_t i = 0; i < list->count; i++) {
        const struct draw *draw = &list->draws[i];
        chosen[i] = *verdict_of(&verdicts, draw) == &taken && mesh_has_surface(draw->mesh);
        triangles += chosen[i] ? (double)(mesh_triangle_count(draw->mesh) * draw->group->count) : 0;
    }
    map_finish(&verdicts, NULL);
    return triangles;
}

static bool suits(const struct plan *plan, const struct gpu_info *gpu)
{
    struct arena arena = {0};
    double triangles = 0;
    for (size_t i = 0; gpu->llvmpipe && composite_is_possible(gpu) && i < plan->step_count; i++)
        if (takes(plan->steps[i]))
            triangles = choose_draws(plan->steps[i], arena_zeroed(&arena, plan->steps[i]->list.count, sizeof(bool)));
    arena_finish(&arena);
    return triangles > 0 && triangles < RASTER_MAX_TRIANGLES;
}

static void issue(struct graph *graph, const struct graph_step *step, const struct builtin_state *state,
                  const struct posed_instance *instances, size_t count)
{
    struct workspace *workspace = graph_device(graph)->workspace;
    struct framebuffer *framebuffer = &workspace->framebuffer;
    framebuffer_begin(framebuffer, &workspace->scratch, step->fitted.samples > 1 ? MOST_SAMPLES : 1);
    shade_instances(&(struct shade_request){
        graph, step, *state, instances, count, framebuffer, {0, 0, step->fitted.width, step->fitted.height}});
    gpu_target_resume(step->target);
    composite_draw(&workspace->compositor, framebuffer);
}

static bool prepare(struct graph *graph, struct graph_step *step, struct error *err)
{
    bool *chosen = arena_zeroed(&graph->arena, step->draw_count, sizeof *chosen);
    choose_draws(step->planned, chosen);
    prepare_step(graph, step);
    for (size_t i = 0; i < step->draw_count; i++) {
        step->draws[i].issuer = chosen[i] ? issue : NULL;
        if (chosen[i] && !prepare_draw(graph, step, &step->draws[i], err))
            return false;
    }
    return forward_prepare(graph, step, err);
}

static bool run(struct graph *graph, struct graph_step *step, struct frame *frame, struct error *err)
{
    struct device *device = graph_device(graph);
    struct visibility_graph *prepared = graph->prepared;
    if (!workspace_fit(graph, err))
        return false;
    /* The scratch image gives the framebuffer its size and its format. No sample keeps what it holds. */
    struct workspace *workspace = device->workspace;
    return composite_prepare(&workspace->compositor, device, &step->fitted, err) &&
           image_allocate(&workspace->scratch, step->fitted.width, step->fitted.height,
                          step->fitted.format == FORMAT_RGBA8 ? IMAGE_8_BIT : IMAGE_FLOAT, err) &&
           mapped_images_build(&prepared->mipmaps, false, graph->plan->cache->assets, graph->threads, err) &&
           forward_run(graph, step, frame, err);
}

const struct back_end mixed_back_end = {
    ORIGIN_VISIBILITY,  suits, takes, prepare, run, prepare_start_decoding, .finish = prepare_finish,
    .heeds_small = true};

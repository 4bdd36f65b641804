#include "render/visibility/mixed.h"

#include <stdlib.h>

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

static bool is_chosen(const struct draw *draw)
{
    return draw->group && prepare_can_rasterise(draw->group) && draw->blend == BLEND_REPLACE;
}

/* `chosen` has a flag for each group. */
static bool pays(const struct instances *instances, const bool *chosen)
{
    double triangles = 0, runs = 0;
    for (const struct instance *each = instances->items; each < instances->items + instances->count; each++) {
        if (!chosen[each->group])
            continue;
        triangles += (double)mesh_triangle_count(&instances->groups[each->group].use.surface->mesh);
        runs += each == instances->items || !chosen[each[-1].group];
    }
    return runs && triangles / runs >= FEWEST_TRIANGLES && triangles < RASTER_MAX_TRIANGLES;
}

static size_t point_count(const struct instance_group *group)
{
    return group->use.surface->mesh.points ? group->use.surface->mesh.vertices.rows : 0;
}

static vec3s point_of(const struct instance_group *group, size_t vertex)
{
    return glms_vec3_adds(vec3_at(group->use.surface->mesh.points, vertex), 0); /* which makes -0 into 0 */
}

static bool share_a_vertex(const struct instances *instances, const bool *chosen)
{
    const struct instance_group *groups = instances->groups;
    struct map others = {0};
    for (size_t i = 0; i < instances->group_count; i++)
        for (size_t v = 0; !chosen[i] && v < point_count(&groups[i]); v++)
            *map_slot(&others, point_of(&groups[i], v).raw, sizeof(vec3s)) = &others;
    bool found = false;
    for (size_t i = 0; i < instances->group_count; i++)
        for (size_t v = 0; chosen[i] && !found && v < point_count(&groups[i]); v++)
            found = map_get(&others, point_of(&groups[i], v).raw, sizeof(vec3s));
    map_finish(&others, NULL);
    return found;
}

/* The CPU's depths and the driver's may differ in the last bits. So what lies on a model, such as a copy with another
 * shader or the lines of its edges, needs the same rasteriser. A vertex in common gives that away. */
static bool may_coincide(const struct instances *instances, const bool *chosen)
{
    enum { MOST_COMPARED = 100000 };
    size_t others = 0;
    for (size_t i = 0; i < instances->group_count; i++) {
        if (instances->groups[i].use.object->state.depth.given)
            return true;
        others += chosen[i] ? 0 : instances->groups[i].use.surface->mesh.vertices.rows;
    }
    return others > MOST_COMPARED || share_a_vertex(instances, chosen);
}

static bool suits(const struct plan *plan, const struct gpu_info *gpu)
{
    if (!gpu->llvmpipe || !composite_is_possible(gpu))
        return false;
    bool *chosen = memory_zeroed(plan->instances->group_count, sizeof *chosen);
    for (struct step **step = plan->steps; step < plan->steps + plan->step_count; step++)
        for (const struct draw *draw = (*step)->list.draws;
             takes(*step) && draw < (*step)->list.draws + (*step)->list.count; draw++)
            if (is_chosen(draw))
                chosen[draw->group - plan->instances->groups] = true;
    bool ok = pays(plan->instances, chosen) && !may_coincide(plan->instances, chosen);
    free(chosen);
    return ok;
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
    prepare_step(graph, step);
    for (struct graph_draw *draw = step->draws; draw < step->draws + step->draw_count; draw++) {
        draw->issuer = is_chosen(draw->planned) ? issue : NULL;
        if (draw->issuer && !prepare_draw(graph, step, draw, err))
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

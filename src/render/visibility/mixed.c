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

static bool is_chosen(const struct plan *plan, const struct draw *draw)
{
    return draw->group && prepare_can_rasterise(draw->group) && prepare_blend(plan, draw) == BLEND_REPLACE;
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

/* The CPU's depths and the driver's may differ in the last bits. So what lies on a model, such as a copy with another
 * shader or the lines of its edges, needs the same rasteriser. A vertex in common gives that away. */
static bool may_coincide(const struct instances *instances, const bool *chosen)
{
    enum { MOST_COMPARED = 100000 };
    struct map points = {0};
    size_t count = 0;
    bool found = false;
    for (int look_up = 0; look_up < 2; look_up++) {
        for (size_t i = 0; !found && i < instances->group_count; i++) {
            const struct material_use *use = &instances->groups[i].use;
            const struct mesh *mesh = &use->surface->mesh;
            found = use->object->state.depth.given ||
                    (!look_up && !chosen[i] && (count += mesh->vertices.rows) > MOST_COMPARED);
            for (size_t v = 0; chosen[i] == look_up && !found && mesh->points && v < mesh->vertices.rows; v++) {
                vec3s point = glms_vec3_adds(vec3_at(mesh->points, v), 0); /* which makes -0 into 0 */
                if (look_up)
                    found = map_get(&points, &point, sizeof point);
                else
                    *map_slot(&points, &point, sizeof point) = &points;
            }
        }
    }
    map_finish(&points, NULL);
    return found;
}

static bool suits(const struct plan *plan, const struct gpu_info *gpu)
{
    if (!gpu->llvmpipe || !composite_is_possible(gpu))
        return false;
    bool *chosen = memory_zeroed(plan->instances->group_count, sizeof *chosen);
    for (struct step **step = plan->steps; step < plan->steps + plan->step_count; step++)
        for (const struct draw *draw = (*step)->list.draws;
             takes(*step) && draw < (*step)->list.draws + (*step)->list.count; draw++)
            if (is_chosen(plan, draw))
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
        draw->issuer = is_chosen(graph->plan, draw->planned) ? issue : NULL;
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

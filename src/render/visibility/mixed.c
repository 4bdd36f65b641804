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

/* With fewer translucent ones, the driver peels their layers sooner. */
enum { FEWEST_LAYERED_TRIANGLES = 24 };

static bool takes(const struct step *step)
{
    return step->desc.output && step->desc.channel == CHANNEL_COLOR;
}

static bool is_opaque(const struct draw *draw)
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

static bool takes_opaque(const struct step *step)
{
    const struct instances *instances = step->plan->instances;
    bool *chosen = memory_zeroed(instances->group_count, sizeof *chosen);
    for (const struct draw *draw = step->list.draws; draw < step->list.draws + step->list.count; draw++)
        if (is_opaque(draw))
            chosen[draw->group - instances->groups] = true;
    bool ok = pays(instances, chosen) && !may_coincide(instances, chosen);
    free(chosen);
    return ok;
}

/* They are ordered among themselves, so it is all of them or none, in one run. */
static bool takes_layered(const struct step *step)
{
    double triangles = 0;
    for (const struct draw *draw = step->list.draws; draw < step->list.draws + step->list.count; draw++) {
        if (draw->layered ? !prepare_can_rasterise(draw->group) : draw->sorted)
            return false;
        triangles += draw->layered ? (double)mesh_triangle_count(draw->mesh) * (double)draw->group->count : 0;
    }
    return triangles >= FEWEST_LAYERED_TRIANGLES && triangles < RASTER_MAX_TRIANGLES;
}

static bool suits(const struct plan *plan, const struct gpu_info *gpu)
{
    bool gains = false;
    for (size_t i = 0; gpu->llvmpipe && composite_is_possible(gpu) && i < plan->step_count; i++)
        gains |= takes(plan->steps[i]) && (takes_layered(plan->steps[i]) || takes_opaque(plan->steps[i]));
    return gains;
}

static void draw_over(struct image *image, struct shade_request request, bool over_depths)
{
    struct workspace *workspace = graph_device(request.graph)->workspace;
    request.framebuffer = &workspace->framebuffer;
    request.area = (struct rect){0, 0, image->width, image->height};
    framebuffer_begin(request.framebuffer, image, request.step->fitted.samples > 1 ? MOST_SAMPLES : 1);
    request.framebuffer->over_depths = over_depths;
    shade_instances(&request);
    gpu_target_resume(request.step->target);
    composite_draw(&workspace->compositor, request.framebuffer);
}

static void issue_opaque(struct graph *graph, const struct graph_step *step, const struct builtin_state *state,
                         const struct posed_instance *instances, size_t count)
{
    struct workspace *workspace = graph_device(graph)->workspace;
    draw_over(&workspace->scratch, (struct shade_request){graph, step, *state, instances, count}, false);
}

static void issue_layered(struct graph *graph, const struct graph_step *step, const struct builtin_state *state,
                          const struct posed_instance *instances, size_t count)
{
    struct workspace *workspace = graph_device(graph)->workspace;
    gpu_target_read_depths(step->target, workspace->depths_target, &workspace->depths);
    draw_over(&workspace->depths, (struct shade_request){graph, step, *state, instances, count}, true);
}

static bool prepare(struct graph *graph, struct graph_step *step, struct error *err)
{
    draw_issuer *opaque = takes_opaque(step->planned) ? issue_opaque : NULL;
    draw_issuer *layered = takes_layered(step->planned) ? issue_layered : NULL;
    prepare_step(graph, step);
    for (struct graph_draw *draw = step->draws; draw < step->draws + step->draw_count; draw++) {
        draw->issuer = draw->planned->layered ? layered : is_opaque(draw->planned) ? opaque : NULL;
        if (draw->issuer && !prepare_draw(graph, step, draw, err))
            return false;
    }
    return forward_prepare(graph, step, err);
}

static bool has_issuer(const struct graph_step *step, draw_issuer *issuer)
{
    for (size_t i = 0; i < step->draw_count; i++)
        if (step->draws[i].issuer == issuer)
            return true;
    return false;
}

/* The scratch image gives the framebuffer its size and its format. No sample keeps what it holds. */
static bool fit_for_opaque(struct device *device, const struct gpu_target_desc *target, struct error *err)
{
    struct workspace *workspace = device->workspace;
    return composite_prepare(&workspace->compositor, device, target, false, err) &&
           image_allocate(&workspace->scratch, target->width, target->height,
                          target->format == FORMAT_RGBA8 ? IMAGE_8_BIT : IMAGE_FLOAT, err);
}

static bool fit_for_layered(struct device *device, const struct gpu_target_desc *target, struct error *err)
{
    struct workspace *workspace = device->workspace;
    bool made;
    return composite_prepare(&workspace->compositor, device, target, true, err) &&
           image_allocate(&workspace->depths, target->width, target->height, IMAGE_FLOAT, err) &&
           device_fit_target(device, &workspace->depths_target,
                             &(struct gpu_target_desc){target->width, target->height, 1, FORMAT_RGBA32F}, &made, err);
}

static bool run(struct graph *graph, struct graph_step *step, struct frame *frame, struct error *err)
{
    struct device *device = graph_device(graph);
    struct visibility_graph *prepared = graph->prepared;
    return workspace_fit(graph, err) &&
           (!has_issuer(step, issue_opaque) || fit_for_opaque(device, &step->fitted, err)) &&
           (!has_issuer(step, issue_layered) || fit_for_layered(device, &step->fitted, err)) &&
           mapped_images_build(&prepared->mipmaps, false, graph->plan->cache->assets, graph->threads, err) &&
           forward_run(graph, step, frame, err);
}

const struct back_end mixed_back_end = {
    ORIGIN_VISIBILITY,  suits, takes, prepare, run, .prepared = prepare_start_decoding, .finish = prepare_finish,
    .heeds_small = true};

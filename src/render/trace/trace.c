#include "render/trace/trace.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/system/machine.h"
#include "render/graph/graph.h"
#include "render/steps/objects.h"
#include "render/trace/film/denoise.h"
#include "render/trace/film/resolve.h"
#include "render/trace/paths/media.h"
#include "render/trace/support.h"

/* A larger window is traced in bands, which overlap by what their pixels depend on. */
enum { FILM_PIXELS = 1 << 20, MARGIN = FILM_REACH + DENOISE_REACH };

/* What is kept from one of a plan's frames to the next. */
struct tracer {
    struct trace_maps maps;
    struct trace_material *materials; /* one for each draw */
    struct world world;
    uint64_t posed_at; /* by the graph's clock */
};

static bool takes(const struct step *step)
{
    return step->desc.output && step->desc.channel == CHANNEL_COLOR;
}

static bool identify(struct gpu_info *out, struct error *err)
{
    struct hierarchy_library library;
    if (!hierarchy_identify(&library, err))
        return false;
    *out = (struct gpu_info){.device = -1,
                             .software = true,
                             .renderer = "path tracer",
                             .identity = machine_add_arithmetic(library.identity)};
    snprintf(out->version, sizeof out->version, "Embree %d.%d.%d", library.version[0], library.version[1],
             library.version[2]);
    return true;
}

static bool prepare(struct graph *graph, struct graph_step *step, struct error *err)
{
    const struct draw_list *list = &step->planned->list;
    struct tracer *tracer = step->prepared = arena_zeroed(&graph->arena, 1, sizeof *tracer);
    step->draw_count = 0;
    step->target_need = TARGET_NONE;
    step->desc.target.samples = 1;
    tracer->maps = (struct trace_maps){graph->plan->cache, &graph->arena};
    trace_maps_init(&tracer->maps);
    if (!identify(&graph->own_renderer, err))
        return false;
    tracer->materials = arena_zeroed(&graph->arena, list->count, sizeof *tracer->materials);
    for (size_t i = 0; i < list->count; i++)
        if (!trace_material_make(&tracer->materials[i], &list->draws[i], &tracer->maps, &tracer->world.albedos, err))
            return error_relocate(err, list->draws[i].given->object->place);
    return trace_environment_make(&tracer->world.environment, graph->plan, &graph->arena, err);
}

static void finish_step(struct graph_step *step)
{
    struct tracer *tracer = step->prepared;
    if (!tracer)
        return;
    geometry_finish(&tracer->world.geometry);
    trace_maps_finish(&tracer->maps);
}

/* The hierarchy is built again only if the objects have moved. */
static bool pose(struct graph *graph, const struct graph_step *step, struct frame *frame, struct error *err)
{
    struct tracer *tracer = step->prepared;
    struct world *world = &tracer->world;
    if (tracer->posed_at && !graph_has_changed(graph, objects_reruns(graph->plan), tracer->posed_at))
        return true;
    geometry_finish(&world->geometry);
    frame->stats.hierarchies_built++;
    if (!geometry_make(&world->geometry, step->planned, tracer->materials, &graph->posing.view, graph->threads, err))
        return false;
    world->emitters = emitters_make(&world->geometry, &world->geometry.arena);
    tracer->posed_at = graph->clock;
    return true;
}

static void place_lights(struct world *world, const struct builtin_state *state, const struct view *view, bool linear)
{
    const struct extent *extent = state->extent;
    mat4s from_environment = matrix_rigid_inverse(glms_mat4_mul(state->lighting->to_environment, state->turn));
    world->environment_axes =
        (struct basis){load3(from_environment.raw[0]), load3(from_environment.raw[1]), load3(from_environment.raw[2])};
    lamps_place(&world->lamps, state->lighting, state->setup->light_count, matrix_rigid_inverse(state->turn));
    float4 pivot = load3(extent->pivot.raw), up = load3(extent->axis.raw);
    float4 floor = pivot + up * (float)(extent->floor - 1e-4 * extent->radius);
    world->ground = (struct ground){view->shadow ? (float)view->shadow_strength : 0, floor, up};
    world->shows_environment = view->background.environment;
    world->exposure = exp2f((float)view->exposure);

    /* About what each kind of source makes a white surface show. */
    float others = world->environment.mean, radius = (float)extent->radius;
    float emitted = world->emitters.instances.total / (radius * radius + 1e-30F);
    for (const struct lamp *lamp = world->lamps.items; lamp < world->lamps.items + world->lamps.count; lamp++) {
        float4 offset = lamp->position - pivot;
        others +=
            mean3(lamp->colour) / PI / (lamp->directional ? 1 : greater(dot(offset, offset), radius * radius / 16));
    }
    world->emitter_chance = emitted > 0 ? clamp(4 * emitted / (emitted + others), 1.0F / 16, 1) : 0;
    world->most_indirect = 10 * greater((others + emitted) * world->exposure, 1);
    world->most_scattered = linear ? INFINITY : 4 * world->most_indirect;
}

static struct rect widened(struct rect area, int margin, struct size size)
{
    return rect_intersect(
        (struct rect){area.x - margin, area.y - margin, area.width + 2 * margin, area.height + 2 * margin},
        (struct rect){0, 0, size.width, size.height});
}

static void trace_bands(const struct graph *graph, struct film_request *tracing, struct resolve_request *resolving,
                        struct rect window)
{
    int margin = (tracing->samples ? 0 : FILM_REACH) + (resolving->view->denoise ? DENOISE_REACH : 0);
    int most_rows = (int)fmax((double)FILM_PIXELS / window.width, 8 * MARGIN),
        bands = (window.height + most_rows - 1) / most_rows;
    for (int band = 0; band < bands; band++) {
        int top = window.height * band / bands, rows = window.height * (band + 1) / bands - top;
        resolving->area = (struct rect){window.x, window.y + top, window.width, rows};
        resolving->top = top;
        struct film film = {widened(resolving->area, margin, resolving->size)};
        film.pixels = memory_zeroed((size_t)film.area.width * (size_t)film.area.height, sizeof *film.pixels);
        tracing->progress = progress_part(graph->progress, (double)top / window.height, (double)rows / window.height);
        film_trace(&film, tracing);
        resolve_film(&film, resolving);
        free(film.pixels);
    }
}

static bool run(struct graph *graph, struct graph_step *step, struct frame *frame, struct error *err)
{
    struct tracer *tracer = step->prepared;
    const struct view *view = &graph->posing.view;
    const struct builtin_state state = graph_step_state(graph, step);
    struct image *image = &frame->images[CHANNEL_COLOR];
    if (!support_check_size(graph->plan->setup, state.extent, err) ||
        !trace_maps_load(&tracer->maps, graph->threads, err) || !pose(graph, step, frame, err) ||
        !image_allocate(image, step->fitted.width, step->fitted.height, step->desc.image_format, err))
        return false;
    image->opaque = step->fitted.opaque;
    bool linear = graph->plan->outputs.colour_format == IMAGE_FLOAT;
    place_lights(&tracer->world, &state, view, linear);

    int scale = state.window.scale;
    struct size size = {state.size.width * scale, state.size.height * scale};
    vec4s background = view->background.environment ? (vec4s){{0, 0, 0, 1}} : view_linear_background(view);
    struct film_request tracing = {&tracer->world,
                                   trace_camera_make(&state, &graph->posing.framing.camera, size),
                                   {background.x, background.y, background.z, background.w},
                                   view->trace_samples,
                                   graph->threads};
    tracer->world.around_camera =
        tracing.camera.lent_slope > 0 ? NULL : media_find_around(&tracer->world.geometry, tracing.camera.eye);
    struct resolve_request resolving = {view,           &tracer->world.ground,    linear, size, state.viewpoint.fade,
                                        .image = image, .threads = graph->threads};
    trace_bands(graph, &tracing, &resolving,
                (struct rect){state.window.area.x * scale, state.window.area.y * scale, image->width, image->height});
    return true;
}

const struct back_end trace_back_end = {ORIGIN_TRACE, .takes = takes, prepare,
                                        run,          finish_step,    .needs_no_driver = true};

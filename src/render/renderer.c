#include "render/renderer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "render/graph/schedule.h"
#include "render/inspect/blank.h"
#include "render/inspect/inspect.h"
#include "render/inspect/inventory.h"
#include "render/tiles.h"
#include "scene/nodes/faults.h"
#include "scene/settings/shader_settings.h"

struct renderer {
    /* softpipe draws the pictures whose loops llvmpipe cuts short. Each keeps its plan, so that feedback goes on from
     * the last frame on both. */
    struct driver chosen, softpipe;

    /* Of the last request. Its scene may be gone, so nothing here is read until a request brings the same id. */
    struct scene_id scene;
    struct scene_edits edits;
    struct setup setup; /* it has no scene unless it is ready */
    struct digest settings, settings_with_places;
    bool warned; /* the setup has given warnings, which name places */
};

struct renderer *renderer_create(const struct render_options *options)
{
    struct renderer *renderer = memory_zeroed(1, sizeof *renderer);
    struct gpu_choice softpipe = options->choice;
    softpipe.backend = GPU_BACKEND_EGL;
    softpipe.device = GPU_DEVICE_SOFTPIPE;
    driver_init(&renderer->chosen, options->choice, options->expects_gpu);
    driver_init(&renderer->softpipe, softpipe, true);
    driver_start(&renderer->chosen);
    return renderer;
}

/* What is cached of a model goes by its address, and by which of its parts there are. */
static void drop_meshes_for_own_models(struct renderer *renderer)
{
    if (!renderer->setup.has_own_models)
        return;
    driver_drop_meshes(&renderer->softpipe);
    driver_drop_meshes(&renderer->chosen);
}

static void drop_setup(struct renderer *renderer)
{
    drop_meshes_for_own_models(renderer);
    driver_drop_plan(&renderer->softpipe);
    driver_drop_plan(&renderer->chosen);
    setup_finish(&renderer->setup);
}

void renderer_trim(struct renderer *renderer)
{
    drop_setup(renderer);
    driver_drop_scene(&renderer->softpipe);
    driver_drop_scene(&renderer->chosen);
}

void renderer_destroy(struct renderer *renderer)
{
    if (!renderer)
        return;
    driver_finish(&renderer->chosen);
    driver_finish(&renderer->softpipe);
    setup_finish(&renderer->setup);
    free(renderer);
}

const struct gpu_info *renderer_gpu(struct renderer *renderer, struct error *err)
{
    return driver_first_gpu(&renderer->chosen, err);
}

static bool deform(struct renderer *renderer, const struct scene *scene)
{
    bool ok = true;
    for (const struct object *each = scene->objects.items; ok && each < scene->objects.items + scene->objects.count;
         each++)
        ok = !each->model->deformations ||
             (driver_deform(&renderer->softpipe, each->model) && driver_deform(&renderer->chosen, each->model));
    return ok;
}

/* Drops what the scene's edits since the last request have outdated. A plan's next run finds the new poses itself. */
static void follow_edits(struct renderer *renderer, const struct scene *scene)
{
    const struct scene_edits before = renderer->edits, now = renderer->edits = scene_count_edits(scene);
    if (memcmp(&before, &now, sizeof now) == 0)
        return;
    renderer->chosen.drawn.setup = renderer->softpipe.drawn.setup = NULL;
    bool same_meshes = now.removals == before.removals && now.replacements == before.replacements;
    if (!same_meshes || now.lists != before.lists || !setup_suits_poses(&renderer->setup) ||
        renderer->chosen.plan.holds_poses)
        drop_setup(renderer);
    if (!same_meshes || (now.deformations != before.deformations && !deform(renderer, scene))) {
        driver_drop_meshes(&renderer->softpipe);
        driver_drop_meshes(&renderer->chosen);
        deform(renderer, scene); /* which now only notes how far each model has come */
    }
}

const struct setup *renderer_setup(struct renderer *renderer, const struct request *request, struct error *err)
{
    struct setup *setup = &renderer->setup;
    if (memcmp(&renderer->scene, &request->scene->id, sizeof renderer->scene) != 0)
        renderer_trim(renderer);
    renderer->scene = request->scene->id;
    follow_edits(renderer, request->scene);
    struct digest settings = view_digest(&request->settings, false), places = view_digest(&request->settings, true);
    if (setup->scene == request->scene && setup_suits_frame(setup, &request->settings) &&
        (renderer->warned ? digest_equal(places, renderer->settings_with_places)
                          : digest_equal(settings, renderer->settings)))
        return setup;
    drop_setup(renderer);
    renderer->settings = settings;
    renderer->settings_with_places = places;
    renderer->warned = false;
    if (setup_make(setup, request->scene, &request->settings, err) && faults_check_patterns(setup, err)) {
        drop_meshes_for_own_models(renderer);
        return setup;
    }
    setup_finish(setup);
    return NULL;
}

static bool resolve(struct renderer *renderer, const struct request *request, struct frame_desc *desc,
                    struct error *err)
{
    struct request sized = *request;
    if (!shader_settings_find_size(request->scene, &sized.settings, err) || !renderer_setup(renderer, &sized, err))
        return false;
    *desc = (struct frame_desc){.setup = &renderer->setup,
                                .assets = &request->scene->assets,
                                .view = setup_frame_view(&renderer->setup, &sized.settings),
                                .outputs = request->outputs,
                                .window = request->window,
                                .instrumentation = request->instrumentation,
                                .more_frames = request->more_frames,
                                .on_progress = request->on_progress};
    desc->outputs.channels = desc->outputs.channels ? desc->outputs.channels : CHANNEL_BIT(CHANNEL_COLOR);
    return true;
}

static struct frame_info describe(const struct renderer *renderer, const struct driver *driver,
                                  const struct frame_desc *desc)
{
    const struct graph *graph = &driver->graph;
    bool traced = *graph->own_renderer.renderer;
    struct frame_info info = {desc->view.resolution, .gpu = traced ? graph->own_renderer : *driver_gpu(driver)};
    if (graph_needs_driver(graph)) {
        info.channels_origin = (struct origin){GLSHOT_VERSION, .driver = renderer->chosen.identity.hash};
        snprintf(info.channels_origin.back_end, sizeof info.origin.back_end, "%s",
                 driver == &renderer->softpipe ? ORIGIN_SOFTPIPE
                 : desc->view.forward          ? ORIGIN_ASKED
                                               : graph->back_end->name);
    }
    info.origin = traced ? (struct origin){GLSHOT_VERSION, ORIGIN_TRACE, info.gpu.identity.hash} : info.channels_origin;
    inspect_describe_pass(&driver->graph, &desc->view, &info);
    return info;
}

/* For a picture whose loops the chosen driver has cut short. */
static bool prepare_softpipe(struct renderer *renderer, const struct request *request, const struct frame_desc *desc,
                             struct warnings *warnings, struct error *err)
{
    const struct graph *graph = &renderer->chosen.graph;
    const struct graph_draw *cut = graph_find_cut(graph);
    struct place place = cut->shader->glsl.long_loop;
    const char *verb = cut == graph->unwatched ? "may run" : "run";
    struct error failure = {0};
    bool prepared = tiles_prepare(&renderer->softpipe, desc, warnings, &failure);
    if (prepared && driver_gpu(&renderer->softpipe)->softpipe) {
        struct warnings slow = {0};
        warnings_note(&slow, WARNING_SUBSTITUTED, place,
                      "for speed, lower the bounds, spread the work over passes, or use a GPU; "
                      "GALLIUM_DRIVER=softpipe chooses that driver outright",
                      "the shader's loops %s past llvmpipe's cap of 65,535 rounds, so softpipe draws the picture, "
                      "which is far slower",
                      verb);
        if (request->on_slow_work)
            request->on_slow_work(slow.items);
        warnings_add_all(warnings, &slow);
        warnings_finish(&slow);
        return true;
    }
    error_fill(err, ERROR_MACHINE, place,
               "the shader's loops %s past llvmpipe's cap of 65,535 rounds, and no other driver here can draw it",
               verb);
    error_add_detail(err, "softpipe: %s", prepared ? "Mesa gives another driver in its place" : failure.message);
    return error_hint(
        err, "lower the bounds, spread the work over passes, or use a GPU; without EGL, try GALLIUM_DRIVER=softpipe");
}

static bool draw_on(struct renderer *renderer, struct driver *driver, const struct frame_desc *desc,
                    struct tile_output *output, struct warnings *warnings, struct error *err)
{
    output->frame->info = describe(renderer, driver, desc);
    return tiles_draw(driver, desc, output, warnings, err);
}

/* The chosen driver is prepared. */
static bool draw(struct renderer *renderer, const struct request *request, const struct frame_desc *desc,
                 struct tile_output *output, struct warnings *warnings, struct error *err)
{
    return draw_on(renderer, &renderer->chosen, desc, output, warnings, err) &&
           (!graph_find_cut(&renderer->chosen.graph) ||
            (prepare_softpipe(renderer, request, desc, warnings, err) &&
             draw_on(renderer, &renderer->softpipe, desc, output, warnings, err)));
}

/* Resolves the request, prepares the chosen driver and, given an output, draws. */
static bool serve(struct renderer *renderer, const struct request *request, struct frame_desc *desc,
                  struct tile_output *output, struct warnings *warnings, struct error *err)
{
    bool resolved = resolve(renderer, request, desc, err);
    faults_add_warnings(&renderer->setup, &request->scene->warnings, warnings);
    if (!resolved)
        return false;
    size_t of_scene = warnings->count;
    bool ok = tiles_prepare(&renderer->chosen, desc, warnings, err) &&
              (!output || draw(renderer, request, desc, output, warnings, err));
    if (ok) /* a model's maps are decoded only when they are needed */
        plan_warn_of_damage(&renderer->chosen.plan, warnings);
    renderer->warned |= !ok || warnings->count > of_scene;
    return ok;
}

bool renderer_draw(struct renderer *renderer, const struct request *request, struct frame *frame,
                   struct warnings *warnings, struct error *err)
{
    struct frame_desc desc;
    struct tile_output output = {frame, request->on_strip, request->user};
    bool ok = serve(renderer, request, &desc, &output, warnings, err);
    frame->stats.plans_built = renderer->chosen.plans_built + renderer->softpipe.plans_built;
    return ok;
}

bool renderer_prepare(struct renderer *renderer, const struct request *request, struct frame_info *info,
                      struct warnings *warnings, struct error *err)
{
    struct frame_desc desc;
    if (!serve(renderer, request, &desc, NULL, warnings, err))
        return false;
    *info = describe(renderer, &renderer->chosen, &desc);
    return true;
}

/* A question leaves the warnings to drawing. */
static bool serve_quietly(struct renderer *renderer, const struct request *request, struct frame_desc *desc,
                          struct tile_output *output, struct error *err)
{
    struct warnings warnings = {0};
    bool ok = serve(renderer, request, desc, output, &warnings, err);
    warnings_finish(&warnings);
    return ok;
}

bool renderer_measure(struct renderer *renderer, const struct request *request, struct world_bounds *out,
                      struct error *err)
{
    struct frame_desc desc;
    if (!serve_quietly(renderer, request, &desc, NULL, err))
        return false;
    *out = inspect_bounds(&renderer->chosen.graph, &desc.view);
    return true;
}

bool renderer_measure_reaches(struct renderer *renderer, const struct request *request, struct world_reach *reaches,
                              size_t count, struct error *err)
{
    struct frame_desc desc;
    if (!serve_quietly(renderer, request, &desc, NULL, err))
        return false;
    inspect_reaches(&renderer->chosen.graph, &desc.view, reaches, count);
    return true;
}

bool renderer_inventory(struct renderer *renderer, const struct request *request, struct inventory *out,
                        struct error *err)
{
    struct frame_desc desc;
    if (!serve_quietly(renderer, request, &desc, NULL, err))
        return false;
    inventory_make(&renderer->chosen.graph, out);
    return true;
}

bool renderer_check_time(struct renderer *renderer, const struct request *request, double time, struct error *err)
{
    struct frame_desc desc;
    if (!serve_quietly(renderer, request, &desc, NULL, err))
        return false;
    desc.view.time = time;
    return schedule_check_time(&renderer->chosen.graph, &desc.view, err);
}

/* The one that drew the last frame to its end. */
static struct driver *last_driver(struct renderer *renderer)
{
    return graph_find_cut(&renderer->chosen.graph) ? &renderer->softpipe : &renderer->chosen;
}

static bool is_last_drawn(struct renderer *renderer, const struct frame_desc *desc)
{
    return driver_holds(&renderer->chosen, desc) && driver_holds(last_driver(renderer), desc);
}

/* NULL on failure. Its driver is active. */
static const struct graph *drawn_graph(struct renderer *renderer, const struct request *request, struct error *err)
{
    struct frame_desc desc;
    if (!resolve(renderer, request, &desc, err))
        return NULL;
    struct frame frame = {0};
    bool ok = is_last_drawn(renderer, &desc) ||
              serve_quietly(renderer, request, &desc, &(struct tile_output){&frame, tiles_drop_strip}, err);
    frame_finish(&frame);
    if (!ok)
        return NULL;
    struct driver *driver = last_driver(renderer);
    driver_activate(driver);
    return &driver->graph;
}

bool renderer_read_pass(struct renderer *renderer, const struct request *request, struct pass_output output,
                        struct words *out, struct error *err)
{
    const struct graph *graph = drawn_graph(renderer, request, err);
    return graph && inspect_pass(graph, output, out, err);
}

bool renderer_read_buffer(struct renderer *renderer, const struct request *request, const struct scene_buffer *buffer,
                          struct words *out, struct error *err)
{
    const struct graph *graph = drawn_graph(renderer, request, err);
    return graph && inspect_buffer(graph, buffer, out, err);
}

bool renderer_check_finite(struct renderer *renderer, const struct request *request, struct warnings *warnings,
                           struct error *err)
{
    const struct graph *graph = drawn_graph(renderer, request, err);
    return graph && inspect_finite(graph, warnings, err);
}

bool renderer_list_shaders(struct renderer *renderer, const struct request *request, bool desktop,
                           struct strings *paths, struct error *err)
{
    const struct graph *graph = drawn_graph(renderer, request, err);
    if (graph)
        inspect_shaders(graph, desktop, paths);
    return graph != NULL;
}

bool renderer_moves(struct renderer *renderer, const struct request *request)
{
    const struct graph *graph = drawn_graph(renderer, request, &(struct error){0});
    return graph && inspect_moves(graph);
}

static bool passes(struct renderer *renderer, const struct request *test)
{
    struct frame_desc desc;
    struct frame frame = {0};
    bool ok = serve_quietly(renderer, test, &desc, &(struct tile_output){&frame, test->on_strip, test->user},
                            &(struct error){0});
    frame_finish(&frame);
    return ok;
}

enum blankness renderer_find_blank(struct renderer *renderer, const struct request *request, const struct frame *drawn)
{
    struct frame_desc desc;
    if (!resolve(renderer, request, &desc, &(struct error){0}))
        return NOT_BLANK;
    const struct graph *graph = is_last_drawn(renderer, &desc) ? &last_driver(renderer)->graph : NULL;
    bool may_be_bare = !drawn || !blank_ruled_out(&desc, drawn, graph), may_be_nan = blank_may_be_nan(&desc, drawn);
    bool may_be_dark = blank_may_be_dark(&desc, drawn);
    struct request bare;
    struct nan_test nan;
    blank_make_test(request, &desc.view, &bare);
    blank_make_nan_test(request, &desc.view, &nan);
    if (may_be_bare && passes(renderer, &bare))
        return BLANK_BARE;
    if (may_be_dark) {
        bare.user = (float[4]){0, 0, 0, 1};
        return passes(renderer, &bare) ? BLANK_DARK : NOT_BLANK;
    }
    return may_be_nan && passes(renderer, &nan.request) && nan.found ? BLANK_NAN : NOT_BLANK;
}

void renderer_warn_blank(const struct scene *scene, enum blankness blankness, const char *what,
                         struct warnings *warnings)
{
    if (blankness == BLANK_NAN)
        warnings_note(warnings, WARNING_NOTHING_SHOWS, IN_FILE(scene->path),
                      "look for 0 / 0, a uniform left at zero, or sqrt, pow or log of a negative number; --show-nan "
                      "paints NaN",
                      "%s is blank: all that its shaders draw is NaN, which shows as black", what);
    else if (blankness == BLANK_DARK)
        warnings_note(
            warnings, WARNING_NOTHING_SHOWS, IN_FILE(scene->path),
            "if walls or a sky dome are all round the camera, --hide some, put a light inside, or leave out `trace`",
            "%s is black: no light reaches what the camera sees", what);
    else if (blankness == BLANK_BARE)
        warnings_note(warnings, WARNING_NOTHING_SHOWS, IN_FILE(scene->path),
                      scene->is_model ? "a flat model may be seen edge-on or from behind: try another --angle; or if "
                                        "its parts come and go, another --time"
                      : scene->is_shader
                          ? "see that the shader gives an alpha above 0, and does not discard every pixel"
                          : "see that the camera looks at the objects, and that they are not culled or clear",
                      "%s is blank: nothing shows in it", what);
}

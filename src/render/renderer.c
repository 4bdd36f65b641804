#include "render/renderer.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/machine.h"
#include "render/deferred/prepare.h"
#include "render/link/link.h"
#include "render/schedule.h"
#include "render/steps/build.h"
#include "scene/world.h"

struct renderer {
    struct gpu_choice choice;
    int threads;
    bool many_frames, small;
    /* The first has ES where the driver does. The second is opened if that cannot compile a desktop shader. */
    struct device devices[2];
    pthread_t starter;
    bool starting;
    struct error start_error;
    struct digest driver; /* of the first device, since the inputs decide whether the second is used */
    bool llvmpipe;        /* a guess until the context is there; only it gains from deferred shading */

    const struct setup *setup;
    struct frame_outputs outputs;
    struct cache own_shaders;
    struct scene_cache cache;
    struct plan plan; /* it has no setup unless it is ready */
};

static void *start(void *user)
{
    struct renderer *renderer = user;
    struct gpu *gpu = renderer->devices[0].gpu = gpu_create(renderer->choice, false, &renderer->start_error);
    if (gpu)
        renderer->driver = machine_add_arithmetic(gpu_identity(gpu));
    return NULL;
}

static void wait_for_start(struct renderer *renderer)
{
    if (renderer->starting)
        pthread_join(renderer->starter, NULL);
    renderer->starting = false;
}

struct renderer *renderer_create(const struct render_options *options)
{
    struct renderer *renderer = memory_zeroed(1, sizeof *renderer);
    renderer->choice = options->choice;
    renderer->cache.own_shaders = &renderer->own_shaders;
    renderer->llvmpipe = !options->expects_gpu;
    renderer->threads = options->threads;
    renderer->outputs.channels = CHANNEL_BIT(CHANNEL_COLOR);
    gpu_configure(options->threads);
    renderer->starting = pthread_create(&renderer->starter, NULL, start, renderer) == 0;
    if (!renderer->starting)
        memory_exhausted();
    return renderer;
}

void renderer_use(struct renderer *renderer, const struct setup *setup, struct assets *assets)
{
    plan_finish(&renderer->plan);
    renderer->setup = setup;
    renderer->cache.assets = assets;
}

void renderer_want(struct renderer *renderer, struct frame_outputs outputs)
{
    if (outputs.channels != renderer->outputs.channels || outputs.colour_format != renderer->outputs.colour_format)
        plan_finish(&renderer->plan);
    renderer->outputs = outputs;
}

void renderer_expect(struct renderer *renderer, bool many_frames)
{
    renderer->many_frames = many_frames;
}

void renderer_expect_size(struct renderer *renderer, const struct view *view)
{
    enum { MOST_PIXELS_OF_A_SMALL = 384 * 384 };
    double pixels = (double)view->resolution.width * view->resolution.height * view->supersample * view->supersample;
    renderer->small = pixels <= MOST_PIXELS_OF_A_SMALL;
    if (renderer->plan.deferred && renderer->plan.small != renderer->small)
        plan_finish(&renderer->plan);
}

void renderer_forget_scene(struct renderer *renderer)
{
    renderer_use(renderer, NULL, NULL);
    scene_cache_finish(&renderer->cache);
}

void renderer_destroy(struct renderer *renderer)
{
    if (!renderer)
        return;
    wait_for_start(renderer);
    renderer_forget_scene(renderer);
    cache_finish(&renderer->own_shaders);
    device_finish(&renderer->devices[1]);
    device_finish(&renderer->devices[0]);
    free(renderer);
}

static bool choose_device(struct renderer *renderer, struct error *err)
{
    wait_for_start(renderer);
    struct device *device = &renderer->devices[0];
    if (!device->gpu) {
        *err = renderer->start_error;
        return false;
    }
    if (renderer->plan.desktop && !gpu_info(device->gpu)->desktop) {
        device = &renderer->devices[1];
        if (!device->gpu) {
            device->gpu = gpu_create(renderer->choice, true, err);
            /* Making a context displaces the active one, whose uploads are yet to be dropped. */
            if (renderer->cache.device)
                gpu_activate(renderer->cache.device->gpu);
        }
    }
    if (device->gpu)
        scene_cache_move_to(&renderer->cache, device);
    return device->gpu != NULL;
}

/* A map that has turned out not to decode is left out of the next plan, with a warning in place of the error. */
static bool is_newly_damaged(const struct renderer *renderer, size_t damaged_before, struct error *err)
{
    if (renderer->cache.assets->damaged_count == damaged_before)
        return false;
    *err = (struct error){0};
    return true;
}

/* Another version of a refused shader may need another context, so it takes a new plan. If there is no such context,
 * the refusal is the error. */
static bool make_plan(struct renderer *renderer, bool windowed, struct error *err)
{
    struct plan *plan = &renderer->plan;
    struct error refusal = {0};
    bool suits = deferred_suits(renderer->setup);
    for (;;) {
        plan_finish(plan);
        *plan =
            (struct plan){renderer->setup, &renderer->cache, renderer->outputs, windowed, renderer->llvmpipe && suits,
                          renderer->small};
        renderer->cache.has_fallback = false;
        size_t damaged = renderer->cache.assets->damaged_count;
        bool built = plan_build(plan, err);
        if (is_newly_damaged(renderer, damaged, err))
            continue;
        if (!built)
            return false;
        if (renderer->threads > 1)
            mapped_pictures_start(&plan->mapped_pictures, renderer->cache.assets);
        if (!choose_device(renderer, err)) {
            *err = refusal.kind ? refusal : *err;
            return false;
        }
        renderer->llvmpipe = gpu_info(renderer->devices[0].gpu)->llvmpipe;
        if (plan->deferred != (renderer->llvmpipe && suits))
            continue;
        if (plan_link(plan, err))
            return true;
        if (!renderer->cache.has_fallback)
            return false;
        refusal = *err;
        *err = (struct error){0};
    }
}

bool renderer_prepare_windows(struct renderer *renderer, bool windowed, struct warnings *warnings, struct error *err)
{
    struct plan *plan = &renderer->plan;
    if (!plan->setup || plan->windowed != windowed) {
        bool ok = make_plan(renderer, windowed, err);
        if (!ok)
            plan_finish(plan);
        scene_cache_trim(&renderer->cache);
        if (!ok)
            return false;
    }
    warnings_add_all(warnings, &renderer->setup->warnings);
    warnings_add_all(warnings, &plan->warnings);
    return true;
}

bool renderer_prepare(struct renderer *renderer, struct warnings *warnings, struct error *err)
{
    return renderer_prepare_windows(renderer, renderer->plan.windowed, warnings, err);
}

bool renderer_draw(struct renderer *renderer, const struct view *view, struct window window, struct frame *out,
                   struct warnings *warnings, struct error *err)
{
    struct window whole = window_whole(view->resolution);
    renderer_expect_size(renderer, view);
    if (!renderer_prepare_windows(renderer, memcmp(&window, &whole, sizeof window) != 0, warnings, err))
        return false;
    size_t damaged = renderer->cache.assets->damaged_count;
    renderer->plan.threads = renderer->threads;
    renderer->plan.one_frame = !renderer->many_frames;
    if (schedule_run(&renderer->plan, view, window, out, warnings, err))
        return true;
    plan_finish(&renderer->plan); /* its targets may be half made */
    return is_newly_damaged(renderer, damaged, err) && renderer_draw(renderer, view, window, out, warnings, err);
}

bool renderer_measure(struct renderer *renderer, const struct view *view, struct world_bounds *out,
                      struct warnings *warnings, struct error *err)
{
    if (!renderer_prepare(renderer, warnings, err))
        return false;
    struct framing framing = {0};
    struct view centred = *view;
    centred.camera = camera_default;
    centred.camera.up = view->camera.up;
    framing_update(&framing, renderer->setup, renderer->plan.steps, renderer->plan.step_count, &centred);
    *out = world_bounds(renderer->setup, &framing.points, &framing.extent);
    framing_finish(&framing);
    return true;
}

/* A point is clipped by its centre. Otherwise the margin is for lines, and for the neighbours that derivatives need. */
int renderer_window_margin(const struct renderer *renderer)
{
    enum { FOR_POINTS = 128, FOR_LINES = 2 };
    const struct plan *plan = &renderer->plan;
    for (size_t s = 0; s < plan->step_count; s++) {
        for (size_t i = 0; i < plan->steps[s]->draw_count; i++) {
            const struct draw *draw = &plan->steps[s]->draws[i];
            if (draw->mesh->ranges[0].mode == DRAW_POINTS || draw_object(draw)->shader.stages[STAGE_GEOMETRY] ||
                draw->patch)
                return FOR_POINTS;
        }
    }
    return FOR_LINES;
}

const struct gpu_info *renderer_gpu(const struct renderer *renderer)
{
    return gpu_info(renderer->cache.device->gpu);
}

struct origin renderer_origin(const struct renderer *renderer)
{
    struct origin origin = {GLSHOT_VERSION, .driver = renderer->driver.crc};
    bool asked = renderer->setup->view.forward;
    snprintf(origin.back_end, sizeof origin.back_end, "%s",
             renderer->plan.deferred ? ORIGIN_DEFERRED
             : asked                 ? ORIGIN_ASKED
                                     : ORIGIN_FORWARD);
    return origin;
}

void renderer_list_shaders(const struct renderer *renderer, bool desktop, struct strings *paths)
{
    const struct plan *plan = &renderer->plan;
    struct map seen = {0};
    for (size_t s = 0; s < plan->step_count; s++) {
        for (size_t i = 0; i < plan->steps[s]->draw_count; i++) {
            const struct shader_text *shader = plan->steps[s]->draws[i].shader;
            const struct glsl_program *glsl = shader ? &shader->glsl : NULL;
            if (!glsl || glsl->desktop != desktop || text_starts_with(glsl->path, EMBEDDED_ROOT))
                continue;
            void **slot = map_slot(&seen, glsl->path, strlen(glsl->path));
            if (!*slot)
                strings_add(paths, glsl->path);
            *slot = &seen;
        }
    }
    map_finish(&seen, NULL);
}

const struct plan *renderer_plan(const struct renderer *renderer)
{
    return &renderer->plan;
}

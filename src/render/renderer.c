#include "render/renderer.h"

#include <limits.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/system/machine.h"
#include "render/link/link.h"
#include "render/schedule.h"
#include "render/steps/build.h"
#include "render/visibility/prepare.h"
#include "scene/cameras/world.h"

/* A driver's contexts, and what has been made on them. */
struct driver {
    struct gpu_choice choice;
    /* The first has ES where the driver does. The second is opened if that cannot compile a desktop shader. */
    struct device devices[2];
    struct cache own_shaders;
    struct scene_cache cache;
    struct plan plan; /* it has no setup unless it is ready */
};

struct renderer {
    int threads;
    bool many_frames, small, expects_gpu;
    /* softpipe draws the pictures whose loops llvmpipe cuts short. Each keeps its plan, so that feedback goes on from
     * the last frame on both. */
    struct driver chosen, softpipe, *active;
    pthread_t starter;
    bool starting;
    struct error start_error;
    struct digest identity; /* of the chosen driver's first device, since the inputs decide whether another is used */
    bool llvmpipe;          /* a guess until the context is there; only it gains from deferred shading */

    void (*notice)(const struct error *warning); /* optional */

    const struct setup *setup;
    struct frame_outputs outputs;
};

static void *start(void *user)
{
    struct renderer *renderer = user;
    struct driver *chosen = &renderer->chosen;
    unshare(CLONE_FS); /* ANGLE changes the current folder as it starts, while the scene is being read */
    struct gpu *gpu = chosen->devices[0].gpu = gpu_create(chosen->choice, false, &renderer->start_error);
    if (gpu)
        renderer->identity = machine_add_arithmetic(gpu_identity(gpu));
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
    renderer->chosen.choice = options->choice;
    renderer->chosen.cache.own_shaders = &renderer->chosen.own_shaders;
    renderer->softpipe.choice =
        (struct gpu_choice){GPU_BACKEND_EGL, GPU_DEVICE_SOFTPIPE, options->choice.select_softpipe};
    renderer->softpipe.cache.own_shaders = &renderer->softpipe.own_shaders;
    renderer->active = &renderer->chosen;
    renderer->expects_gpu = options->expects_gpu;
    renderer->llvmpipe = !options->expects_gpu;
    renderer->threads = options->threads;
    renderer->outputs.channels = CHANNEL_BIT(CHANNEL_COLOR);
    renderer->starting = pthread_create(&renderer->starter, NULL, start, renderer) == 0;
    if (!renderer->starting)
        memory_exhausted();
    return renderer;
}

static struct driver *activate(struct renderer *renderer, struct driver *driver)
{
    if (renderer->active != driver && driver->cache.device)
        gpu_activate(driver->cache.device->gpu);
    return renderer->active = driver;
}

static void drop_plans(struct renderer *renderer)
{
    if (renderer->softpipe.plan.setup)
        plan_finish(&activate(renderer, &renderer->softpipe)->plan);
    plan_finish(&activate(renderer, &renderer->chosen)->plan);
}

void renderer_use(struct renderer *renderer, const struct setup *setup, struct assets *assets)
{
    drop_plans(renderer);
    renderer->setup = setup;
    renderer->chosen.cache.assets = renderer->softpipe.cache.assets = assets;
}

void renderer_listen(struct renderer *renderer, void (*notice)(const struct error *warning))
{
    renderer->notice = notice;
}

void renderer_want(struct renderer *renderer, struct frame_outputs outputs)
{
    if (outputs.channels != renderer->outputs.channels || outputs.colour_format != renderer->outputs.colour_format)
        drop_plans(renderer);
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
    const struct plan *plan = &renderer->chosen.plan;
    if (plan->deferred && plan->small != renderer->small && renderer->active == &renderer->chosen)
        drop_plans(renderer);
}

void renderer_forget_scene(struct renderer *renderer)
{
    renderer_use(renderer, NULL, NULL);
    scene_cache_finish(&activate(renderer, &renderer->softpipe)->cache);
    scene_cache_finish(&activate(renderer, &renderer->chosen)->cache);
}

static void close_devices(struct driver *driver)
{
    plan_finish(&driver->plan);
    scene_cache_leave_device(&driver->cache);
    device_finish(&driver->devices[1]);
    device_finish(&driver->devices[0]);
}

void renderer_destroy(struct renderer *renderer)
{
    if (!renderer)
        return;
    wait_for_start(renderer);
    renderer_forget_scene(renderer);
    cache_finish(&renderer->chosen.own_shaders);
    cache_finish(&renderer->softpipe.own_shaders);
    close_devices(&renderer->chosen);
    close_devices(&renderer->softpipe);
    free(renderer);
}

static bool open_device(struct driver *driver, bool desktop, struct error *err)
{
    struct device *device = &driver->devices[desktop];
    if (device->gpu)
        return true;
    device->gpu = gpu_create(driver->choice, desktop, err);
    /* Making a context displaces the active one, whose uploads are yet to be dropped. */
    if (driver->cache.device)
        gpu_activate(driver->cache.device->gpu);
    return device->gpu != NULL;
}

static bool choose_device(struct renderer *renderer, struct error *err)
{
    struct driver *driver = renderer->active;
    wait_for_start(renderer);
    if (renderer->start_error.kind) {
        *err = renderer->start_error;
        return false;
    }
    if (!open_device(driver, false, err))
        return false;
    bool second = driver->plan.desktop && !gpu_info(driver->devices[0].gpu)->desktop;
    if (second && !open_device(driver, true, err))
        return false;
    scene_cache_move_to(&driver->cache, &driver->devices[second]);
    return true;
}

/* A map that has turned out not to decode is left out of the next plan, with a warning in place of the error. */
static bool is_newly_damaged(const struct renderer *renderer, size_t damaged_before, struct error *err)
{
    if (renderer->active->cache.assets->damaged_count == damaged_before)
        return false;
    *err = (struct error){0};
    return true;
}

/* Another version of a refused shader may need another context, so it takes a new plan. If there is no such context,
 * the refusal is the error. */
static bool make_plan(struct renderer *renderer, bool windowed, struct error *err)
{
    struct plan *plan = &renderer->active->plan;
    struct error refusal = {0};
    bool suits = renderer->active == &renderer->chosen && deferred_suits(renderer->setup);
    for (;;) {
        plan_finish(plan);
        *plan = (struct plan){renderer->setup, &renderer->active->cache,    renderer->outputs,
                              windowed,        renderer->llvmpipe && suits, renderer->small};
        renderer->active->cache.has_fallback = false;
        size_t damaged = renderer->active->cache.assets->damaged_count;
        bool built = plan_build(plan, err);
        if (is_newly_damaged(renderer, damaged, err))
            continue;
        if (!built)
            return false;
        if (renderer->threads > 1)
            mapped_pictures_start(&plan->mapped_pictures, renderer->active->cache.assets);
        if (!choose_device(renderer, err)) {
            *err = refusal.kind ? refusal : *err;
            return false;
        }
        renderer->llvmpipe = gpu_info(renderer->chosen.devices[0].gpu)->llvmpipe;
        if (plan->deferred != (renderer->llvmpipe && suits))
            continue;
        if (plan_link(plan, err))
            return true;
        if (!renderer->active->cache.has_fallback)
            return false;
        refusal = *err;
        *err = (struct error){0};
    }
}

static void warn_of_unused_gpu(const struct renderer *renderer, struct warnings *warnings)
{
    const struct gpu_info *info = gpu_info(renderer->chosen.devices[0].gpu);
    if (renderer->chosen.choice.device == GPU_DEVICE_AUTO && info->software && !info->gpus_hidden &&
        (renderer->expects_gpu || *info->passed_over))
        warnings_note(warnings, WARNING_SUBSTITUTED, NOWHERE,
                      "`glshot info` lists the devices; install the GPU's driver for EGL, or say --device software",
                      "this machine has a GPU, but its driver did not load, so software draws%s%s",
                      *info->passed_over ? ": " : "", info->passed_over);
}

bool renderer_prepare_windows(struct renderer *renderer, bool windowed, struct warnings *warnings, struct error *err)
{
    struct driver *driver = renderer->active;
    struct plan *plan = &driver->plan;
    if (driver->cache.device && gpu_info(driver->cache.device->gpu)->lost)
        close_devices(driver);
    if (!plan->setup || plan->windowed != windowed) {
        bool ok = make_plan(renderer, windowed, err);
        if (!ok)
            plan_finish(plan);
        scene_cache_trim(&driver->cache);
        if (!ok)
            return false;
    }
    warn_of_unused_gpu(renderer, warnings);
    warnings_add_all(warnings, &renderer->setup->warnings);
    warnings_add_all(warnings, &plan->warnings);
    return true;
}

void renderer_begin_picture(struct renderer *renderer)
{
    activate(renderer, &renderer->chosen);
}

bool renderer_prepare(struct renderer *renderer, struct warnings *warnings, struct error *err)
{
    renderer_begin_picture(renderer);
    return renderer_prepare_windows(renderer, renderer->chosen.plan.windowed, warnings, err);
}

bool renderer_lift_cap(struct renderer *renderer, struct warnings *warnings, struct error *err)
{
    const struct plan *plan = &renderer->chosen.plan;
    const struct draw *cut = plan_find_cut(plan);
    struct place place = cut->shader->glsl.long_loop;
    const char *verb = cut == plan->unwatched ? "may run" : "run";
    struct error failure = {0};
    struct driver *softpipe = activate(renderer, &renderer->softpipe);
    bool prepared = renderer_prepare_windows(renderer, plan->windowed, warnings, &failure);
    if (prepared && gpu_info(softpipe->cache.device->gpu)->softpipe) {
        struct warnings slow = {0};
        warnings_note(&slow, WARNING_SUBSTITUTED, place,
                      "for speed, lower the bounds, spread the work over passes, or use a GPU; "
                      "GALLIUM_DRIVER=softpipe chooses that driver outright",
                      "the shader's loops %s past llvmpipe's cap of 65,535 rounds, so softpipe draws the picture, "
                      "which is far slower",
                      verb);
        if (renderer->notice)
            renderer->notice(slow.items);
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

bool renderer_draw(struct renderer *renderer, const struct view *view, struct window window, struct frame *out,
                   struct warnings *warnings, struct error *err)
{
    struct window whole = window_whole(view->resolution);
    renderer_expect_size(renderer, view);
    if (!renderer_prepare_windows(renderer, memcmp(&window, &whole, sizeof window) != 0, warnings, err))
        return false;
    struct plan *plan = &renderer->active->plan;
    size_t damaged = renderer->active->cache.assets->damaged_count;
    plan->threads = renderer->threads;
    plan->one_frame = !renderer->many_frames;
    if (schedule_run(plan, view, window, out, warnings, err))
        return true;
    plan_finish(plan); /* its targets may be half made */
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
    framing_update(&framing, renderer->setup, renderer->active->plan.steps, renderer->active->plan.step_count,
                   &centred);
    *out = world_bounds(renderer->setup, &framing.points, &framing.extent);
    framing_finish(&framing);
    return true;
}

/* A point is clipped by its centre. Otherwise the margin is for lines, and for the neighbours that derivatives need. */
int renderer_window_margin(const struct renderer *renderer)
{
    enum { FOR_POINTS = 128, FOR_LINES = 2 };
    const struct plan *plan = &renderer->active->plan;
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

int renderer_known_limit(const struct renderer *renderer)
{
    const struct device *device = renderer->active->cache.device;
    return device ? gpu_info(device->gpu)->max_size : INT_MAX;
}

const struct gpu_info *renderer_gpu(const struct renderer *renderer)
{
    return gpu_info(renderer->active->cache.device->gpu);
}

struct origin renderer_origin(const struct renderer *renderer)
{
    struct origin origin = {GLSHOT_VERSION, .driver = renderer->identity.crc};
    bool asked = renderer->setup->view.forward;
    snprintf(origin.back_end, sizeof origin.back_end, "%s",
             renderer->active == &renderer->softpipe ? ORIGIN_SOFTPIPE
             : renderer->active->plan.deferred       ? ORIGIN_DEFERRED
             : asked                                 ? ORIGIN_ASKED
                                                     : ORIGIN_FORWARD);
    return origin;
}

void renderer_list_shaders(const struct renderer *renderer, bool desktop, struct strings *paths)
{
    const struct plan *plan = &renderer->active->plan;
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
    return &renderer->active->plan;
}

#include "render/driver.h"

#include <sched.h>
#include <string.h>

#include "base/system/machine.h"
#include "render/back_ends.h"
#include "render/graph/link/link.h"
#include "render/graph/schedule.h"
#include "render/steps/steps.h"

void driver_init(struct driver *driver, struct gpu_choice choice, bool expects_gpu)
{
    *driver = (struct driver){choice, expects_gpu};
    driver->cache.own_shaders = &driver->own_shaders;
}

static void *start(void *user)
{
    struct driver *driver = user;
    unshare(CLONE_FS); /* ANGLE changes the current folder as it starts, while the scene is being read */
    struct gpu *gpu = driver->devices[0].gpu = gpu_create(driver->choice, false, &driver->start_error);
    if (gpu)
        driver->identity = machine_add_arithmetic(gpu_info(gpu)->identity);
    return NULL;
}

void driver_start(struct driver *driver)
{
    driver->starting = pthread_create(&driver->starter, NULL, start, driver) == 0;
    if (!driver->starting)
        memory_exhausted();
}

static void wait_for_start(struct driver *driver)
{
    if (driver->starting)
        pthread_join(driver->starter, NULL);
    driver->starting = false;
}

void driver_activate(struct driver *driver)
{
    if (driver->cache.device)
        gpu_activate(driver->cache.device->gpu);
}

const struct gpu_info *driver_gpu(const struct driver *driver)
{
    return driver->cache.device ? gpu_info(driver->cache.device->gpu) : NULL;
}

void driver_drop_plan(struct driver *driver)
{
    if (driver->plan.setup)
        driver_activate(driver);
    graph_finish(&driver->graph);
    plan_finish(&driver->plan);
    driver->drawn.setup = NULL;
}

bool driver_deform(struct driver *driver, const struct model *model)
{
    driver_activate(driver);
    return !scene_cache_is_behind(&driver->cache, model) ||
           (!plan_holds_positions(&driver->plan, model) && scene_cache_deform(&driver->cache, model));
}

void driver_drop_meshes(struct driver *driver)
{
    driver_drop_plan(driver);
    driver_activate(driver);
    scene_cache_drop_meshes(&driver->cache);
}

void driver_drop_scene(struct driver *driver)
{
    driver_drop_plan(driver);
    driver_activate(driver);
    scene_cache_finish(&driver->cache);
}

static void close_devices(struct driver *driver)
{
    driver_drop_plan(driver);
    scene_cache_leave_device(&driver->cache);
    device_finish(&driver->devices[1]);
    device_finish(&driver->devices[0]);
}

void driver_finish(struct driver *driver)
{
    wait_for_start(driver);
    driver_drop_scene(driver);
    cache_finish(&driver->own_shaders);
    close_devices(driver);
}

static bool open_device(struct driver *driver, bool desktop, struct error *err)
{
    struct device *device = &driver->devices[desktop];
    if (device->gpu)
        return true;
    device->gpu = gpu_create(driver->choice, desktop, err);
    driver_activate(driver); /* making a context displaces the active one, whose uploads are yet to be dropped */
    return device->gpu != NULL;
}

const struct gpu_info *driver_first_gpu(struct driver *driver, struct error *err)
{
    wait_for_start(driver);
    if (driver->start_error.kind) {
        *err = driver->start_error;
        return NULL;
    }
    return open_device(driver, false, err) ? gpu_info(driver->devices[0].gpu) : NULL;
}

static bool choose_device(struct driver *driver, struct error *err)
{
    if (!driver_first_gpu(driver, err))
        return false;
    bool second = graph_needs_desktop(&driver->graph) && !gpu_info(driver->devices[0].gpu)->desktop;
    if (second && !open_device(driver, true, err))
        return false;
    scene_cache_move_to(&driver->cache, &driver->devices[second]);
    return true;
}

static bool is_small(const struct view *view)
{
    enum { MOST_PIXELS = 384 * 384 };
    return (double)view->resolution.width * view->resolution.height * view->supersample * view->supersample <=
           MOST_PIXELS;
}

/* Until the context is there, it is a guess. */
static struct gpu_info expected_gpu(const struct driver *driver)
{
    const struct gpu_info guess = {
        .llvmpipe = !driver->expects_gpu, .glsl_version = 320, .has[GPU_FLOAT_TARGETS] = true};
    return driver_gpu(driver) ? *driver_gpu(driver) : guess;
}

static bool prepare_graph(struct driver *driver, const struct frame_desc *desc, const struct back_end *back_end,
                          struct gpu *gpu, struct error *err)
{
    graph_finish(&driver->graph);
    driver->graph = (struct graph){&driver->plan,
                                   back_end,
                                   is_small(&desc->view),
                                   .threads = driver->choice.threads,
                                   .samples = desc->view.samples,
                                   .gpu = gpu};
    return back_ends_prepare(&driver->graph, err);
}

/* Now that the context is there, prepares the graph again if it has to. */
static bool fit_graph(struct driver *driver, const struct frame_desc *desc, const struct gpu_info *expected,
                      struct error *err)
{
    const struct gpu_info *gpu = driver_gpu(driver);
    const struct back_end *back_end =
        back_ends_choose_alike(expected, gpu) ? driver->graph.back_end : back_ends_choose(&driver->plan, gpu);
    return (back_end == driver->graph.back_end && !driver->graph.heeds_gpu) ||
           prepare_graph(driver, desc, back_end, driver->cache.device->gpu, err);
}

/* Another version of a refused shader may need another context, so it takes a new plan. If there is no such context,
 * the refusal is the error. */
static bool make_plan(struct driver *driver, const struct frame_desc *desc, bool windowed, struct error *err)
{
    struct plan *plan = &driver->plan;
    struct error refusal = {0};
    for (;;) {
        driver_drop_plan(driver);
        *plan = (struct plan){desc->setup, &driver->cache, desc->outputs, windowed, desc->instrumentation};
        driver->cache.has_fallback = false;
        driver->plans_built++;
        const struct gpu_info expected = expected_gpu(driver);
        if (!back_ends_check(plan, err) || !steps_build(plan, err) ||
            !prepare_graph(driver, desc, back_ends_choose(plan, &expected), NULL, err))
            return false;
        if (!graph_needs_driver(&driver->graph))
            return true;
        if (!choose_device(driver, err)) {
            *err = refusal.kind ? refusal : *err;
            return false;
        }
        if (!fit_graph(driver, desc, &expected, err))
            return false;
        if (link_graph(&driver->graph, err))
            return true;
        if (!driver->cache.has_fallback)
            return false;
        refusal = *err;
        *err = (struct error){0};
    }
}

static bool same_outputs(struct frame_outputs a, struct frame_outputs b)
{
    return a.channels == b.channels && a.colour_format == b.colour_format;
}

static bool plan_suits(const struct graph *graph, const struct frame_desc *desc, bool windowed)
{
    const struct plan *plan = graph->plan;
    return plan && same_outputs(plan->outputs, desc->outputs) && plan->windowed == windowed &&
           instrumentation_equal(&plan->instrumentation, &desc->instrumentation) &&
           (!graph->back_end->heeds_small || graph->small == is_small(&desc->view)) &&
           (!graph->heeds_gpu || graph->samples == desc->view.samples);
}

static void warn_of_unused_gpu(const struct driver *driver, struct warnings *warnings)
{
    const struct gpu_info *info = gpu_info(driver->devices[0].gpu);
    if (driver->choice.device == GPU_DEVICE_AUTO && info->software && !info->gpus_hidden &&
        (driver->expects_gpu || *info->passed_over))
        warnings_note(warnings, WARNING_SUBSTITUTED, NOWHERE,
                      "`glshot info` lists the devices; install the GPU's driver for EGL, or say --device software",
                      "this machine has a GPU, but its driver did not load, so software draws%s%s",
                      *info->passed_over ? ": " : "", info->passed_over);
}

bool driver_prepare(struct driver *driver, const struct frame_desc *desc, bool windowed, struct warnings *warnings,
                    struct error *err)
{
    driver_activate(driver);
    if (driver_gpu(driver) && driver_gpu(driver)->lost)
        close_devices(driver);
    driver->cache.assets = desc->assets;
    if (!plan_suits(&driver->graph, desc, windowed)) {
        bool ok = make_plan(driver, desc, windowed, err);
        if (!ok)
            driver_drop_plan(driver);
        scene_cache_trim(&driver->cache);
        if (!ok)
            return false;
    }
    if (graph_needs_driver(&driver->graph))
        warn_of_unused_gpu(driver, warnings);
    warnings_add_all(warnings, &desc->setup->warnings);
    warnings_add_all(warnings, &driver->plan.warnings);
    warnings_add_all(warnings, &driver->graph.warnings);
    return true;
}

bool driver_draw(struct driver *driver, const struct frame_desc *desc, struct window window, struct frame *frame,
                 struct warnings *warnings, struct error *err)
{
    struct size size = desc->view.resolution;
    struct progress rows = progress_part((struct progress){desc->on_progress, 0, 1},
                                         (double)window.area.y / size.height, (double)window.area.height / size.height);
    driver->graph.progress =
        progress_part(rows, (double)window.area.x / size.width, (double)window.area.width / size.width);
    driver->graph.one_frame = !desc->more_frames;
    if (schedule_run(&driver->graph, &desc->view, window, frame, warnings, err))
        return true;
    driver_drop_plan(driver); /* its targets may be half made */
    return false;
}

bool driver_holds(const struct driver *driver, const struct frame_desc *desc)
{
    const struct frame_desc *drawn = &driver->drawn;
    return drawn->setup && same_outputs(drawn->outputs, desc->outputs) && view_same_frame(&drawn->view, &desc->view) &&
           memcmp(&drawn->window, &desc->window, sizeof desc->window) == 0 &&
           instrumentation_equal(&drawn->instrumentation, &desc->instrumentation);
}

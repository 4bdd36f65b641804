#include "app/jobs/render_worker.h"

#include <malloc.h>

#include "app/jobs/driver.h"
#include "app/jobs/worker.h"
#include "base/system/machine.h"
#include "scene/settings/shader_settings.h"

/* A GPU runs one context at a time, and each costs time to start and hundreds of megabytes. */
enum { GPU_CONTEXTS = 4 };

static bool may_get_gpu(struct gpu_choice choice)
{
    return choice.device != GPU_DEVICE_SOFTWARE && choice.backend != GPU_BACKEND_OSMESA && machine_has_gpu_file("/dev");
}

void render_worker_init(struct render_worker *worker, const struct render_worker_options *options, size_t tasks)
{
    *worker = (struct render_worker){.options = *options};
    struct pool_options *pool = &worker->options.pool;
    int cores = machine_cores();
    pool->jobs = pool->jobs ? pool->jobs : cores;
    pool->jobs = tasks && tasks < (size_t)pool->jobs ? (int)tasks : pool->jobs;
    /* Only a context can tell that there is a driver for the GPU. A worker that gets software asks for the others. */
    if (!options->pool.jobs && pool->jobs > GPU_CONTEXTS && !options->slow_encoder && may_get_gpu(options->choice))
        pool->first_jobs = GPU_CONTEXTS;
    int sharing = pool->first_jobs ? pool->first_jobs : pool->jobs;
    worker->cores = (cores + sharing - 1) / sharing;
}

/* For a process that will go on to fill and free large blocks: they are kept, and need not be faulted in again. */
static void keep_freed_memory(void)
{
    enum { LARGEST_KEPT = 32 << 20 };
    mallopt(M_MMAP_THRESHOLD, LARGEST_KEPT);
    mallopt(M_TRIM_THRESHOLD, 4 * LARGEST_KEPT);
}

void render_worker_close(struct render_worker *worker)
{
    if (worker->loaded)
        keep_freed_memory();
    if (worker->renderer)
        renderer_forget_scene(worker->renderer);
    setup_finish(&worker->setup);
    scene_finish(&worker->scene);
    worker->loaded = false;
}

bool render_worker_load(struct render_worker *worker, const char *path, struct error *err)
{
    if (!worker->renderer) {
        /* Workers beat the driver's threads, which leave vertices to one. Those get only the cores left over. */
        int threads = machine_cores() / worker->options.pool.jobs;
        driver_configure(threads > 1 ? threads : 0);
        worker->renderer = renderer_create(&(struct render_options){worker->options.choice, threads > 1 ? threads : 0,
                                                                    may_get_gpu(worker->options.choice)});
    }
    arena_finish(&worker->arena);
    if (!worker->loaded || !text_equal(worker->scene.path, path)) {
        render_worker_close(worker);
        worker->scene.found_in = worker->found_in;
        worker->scene.assets.inputs.reach.options = &worker->options.reach;
        worker->scene.assets.inputs.listings = &worker->listings;
        worker->scene.assets.lazy = !worker->checks_all;
        worker->scene.assets.threads = worker->cores;
        worker->loaded = scene_load(&worker->scene, path, err);
    }
    return worker->loaded;
}

bool render_worker_open(struct render_worker *worker, const char *path, const char *shot, const struct view *flags,
                        struct view *request, struct error *err)
{
    if (!render_worker_load(worker, path, err))
        return false;
    const struct shot *found = shot ? scene_find_shot(&worker->scene, shot, err) : NULL;
    *request = found ? found->view : (struct view){0};
    view_overlay(request, flags, &worker->arena);
    return (found || !shot) && shader_settings_find_size(&worker->scene, request, err);
}

bool render_worker_set_up(struct render_worker *worker, const struct view *request, struct error *err)
{
    struct digest digest = view_digest(request, false), with_places = view_digest(request, true);
    if (worker->setup.scene && (worker->warned ? digest_equal(with_places, worker->request_with_places)
                                               : digest_equal(digest, worker->request)))
        return true;
    renderer_use(worker->renderer, &worker->setup, &worker->scene.assets);
    setup_finish(&worker->setup);
    worker->request = digest;
    worker->request_with_places = with_places;
    if (setup_make(&worker->setup, &worker->scene, request, err))
        return true;
    setup_finish(&worker->setup);
    return false;
}

static bool draw_somehow(struct render_worker *worker, const struct view *request, bool draw, picture_strip_taker *take,
                         void *user, struct pool_result *result)
{
    warnings_add_all(&result->warnings, &worker->scene.warnings);
    size_t before = result->warnings.count;
    struct view view = scene_view(&worker->scene, NULL, request, &worker->arena);
    renderer_listen(worker->renderer, worker_send_notice);
    renderer_begin_picture(worker->renderer);
    renderer_expect_size(worker->renderer, &view);
    bool ok = render_worker_set_up(worker, request, &result->error) &&
              (take   ? picture_draw_strips(worker->renderer, &view, &worker->frame, take, user, &result->warnings,
                                            &result->error)
               : draw ? picture_draw(worker->renderer, &view, &worker->frame, &result->warnings, &result->error)
                      : renderer_prepare(worker->renderer, &result->warnings, &result->error));
    result->wants_all_jobs = ok && renderer_gpu(worker->renderer)->software;
    worker->warned = !ok || result->warnings.count > before;
    return ok && render_worker_check_strict(worker, result);
}

bool render_worker_draw(struct render_worker *worker, const struct view *request, bool draw, struct pool_result *result)
{
    return draw_somehow(worker, request, draw, NULL, NULL, result);
}

bool render_worker_draw_strips(struct render_worker *worker, const struct view *request, picture_strip_taker *take,
                               void *user, struct pool_result *result)
{
    return draw_somehow(worker, request, true, take, user, result);
}

bool render_worker_check_strict(const struct render_worker *worker, struct pool_result *result)
{
    return !worker->options.strict || warnings_refuse(&result->warnings, ERROR_WARNING, &result->error);
}

void render_worker_note_driver(struct render_worker *worker, struct encode_options *options)
{
    const struct gpu_info *gpu = renderer_gpu(worker->renderer);
    struct origin origin = renderer_origin(worker->renderer);
    note_set(options, NOTE_RENDERER, text_format(&worker->arena, "%s; %s", gpu->renderer, gpu->version));
    note_set(options, NOTE_ORIGIN, origin_to_note(&origin, &worker->arena));
}

struct encode_options render_worker_notes(struct render_worker *worker, const struct view *request,
                                          enum compression compression)
{
    const struct scene *scene = &worker->scene;
    const struct gpu_info *gpu = renderer_gpu(worker->renderer);
    struct view view = scene_view(scene, NULL, request, &worker->arena);
    view.given |= VIEW_BIT(resolution) | VIEW_BIT(angle) | VIEW_BIT(time) | VIEW_BIT(samples);
    /* The scene's own name files, which would make the bytes depend on where the scene is. */
    view.textures = request->textures;
    view.include = request->include;
    view.given &= request->given | ~(VIEW_BIT(environment) | VIEW_BIT(prelude) | VIEW_BIT(mesh));
    struct buffer flags = {0};
    view_describe(&view, &flags);
    struct encode_options options = {
        compression,
        {{NOTE_SCENE, scene->name}, {NOTE_VIEW, arena_adopt(&worker->arena, buffer_take(&flags))}},
        .threads = gpu->software ? 0 : worker->cores};
    render_worker_note_driver(worker, &options);
    return options;
}

void render_worker_finish(struct render_worker *worker)
{
    render_worker_close(worker);
    renderer_destroy(worker->renderer);
    cache_finish(&worker->listings);
    frame_finish(&worker->frame);
    arena_finish(&worker->arena);
}

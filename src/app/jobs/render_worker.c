#include "app/jobs/render_worker.h"

#include <malloc.h>

#include "app/files/video/video.h"
#include "app/jobs/cores.h"
#include "app/jobs/worker.h"
#include "app/process/oom.h"
#include "scene/settings/shader_settings.h"

void render_worker_init(struct render_worker *worker, const struct render_worker_options *options, size_t tasks)
{
    *worker = (struct render_worker){.options = *options};
    worker->cores = cores_share(&worker->options.pool, options->choice, options->slow_encoder, tasks);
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
        renderer_trim(worker->renderer); /* so that it is not held beside the next scene */
    scene_finish(&worker->scene);
    worker->loaded = false;
}

void render_worker_start(struct render_worker *worker)
{
    if (!worker->renderer) {
        struct render_options options = cores_render_options(&worker->options.pool, worker->options.choice);
        worker->renderer = renderer_create(&options);
    }
}

bool render_worker_load(struct render_worker *worker, const char *path, struct error *err)
{
    oom_note(OOM_LOADING, path);
    render_worker_start(worker);
    arena_finish(&worker->arena);
    if (!worker->loaded || !text_equal(worker->scene.path, path)) {
        render_worker_close(worker);
        worker->scene.found_in = worker->found_in;
        worker->scene.assets.inputs.reach.options = &worker->options.reach;
        worker->scene.assets.inputs.listings = &worker->listings;
        worker->scene.assets.movies.open_video = video_open;
        worker->scene.assets.lazy = !worker->checks_all;
        worker->scene.assets.threads = worker->cores;
        worker->loaded = scene_load(&worker->scene, path, err);
    }
    oom_note(worker->loaded ? OOM_DRAWING : OOM_LOADING, path);
    return worker->loaded;
}

bool render_worker_open(struct render_worker *worker, const char *path, const char *shot, const struct view *flags,
                        struct request *request, struct error *err)
{
    if (!render_worker_load(worker, path, err))
        return false;
    const struct shot *found = shot ? scene_find_shot(&worker->scene, shot, err) : NULL;
    *request = (struct request){&worker->scene, found ? found->view : (struct view){0},
                                .on_slow_work = worker_send_notice, .on_progress = worker_send_progress};
    view_overlay(&request->settings, flags, &worker->arena);
    return (found || !shot) && shader_settings_find_size(&worker->scene, &request->settings, err);
}

static bool conclude(const struct render_worker *worker, struct job_result *result)
{
    result->wants_all_jobs = worker->frame.info.gpu.software;
    return render_worker_check_strict(worker, result);
}

bool render_worker_draw(struct render_worker *worker, const struct request *request, struct job_result *result)
{
    return renderer_draw(worker->renderer, request, &worker->frame, &result->warnings, &result->error) &&
           conclude(worker, result);
}

bool render_worker_prepare(struct render_worker *worker, const struct request *request, struct job_result *result)
{
    return renderer_prepare(worker->renderer, request, &worker->frame.info, &result->warnings, &result->error) &&
           conclude(worker, result);
}

bool render_worker_check_strict(const struct render_worker *worker, struct job_result *result)
{
    return !worker->options.strict || warnings_refuse(&result->warnings, ERROR_WARNING, &result->error);
}

int render_worker_idle_cores(const struct render_worker *worker)
{
    return worker->frame.info.gpu.software ? 0 : worker->cores;
}

void render_worker_finish(void *render_worker)
{
    struct render_worker *worker = render_worker;
    render_worker_close(worker);
    renderer_destroy(worker->renderer);
    cache_finish(&worker->listings);
    frame_finish(&worker->frame);
    arena_finish(&worker->arena);
}

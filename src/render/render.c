#include "render/render.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "render/frame.h"

struct renderer {
    struct gpu_choice choice;
    /* The first has ES where the driver does. The second is opened if that cannot compile a desktop shader. */
    struct device devices[2];
    pthread_t starter;
    bool starting;
    struct error start_error;

    struct scene scene;
    bool loaded;
    struct store store;
    struct plan plan;
    struct buffer plan_key; /* empty unless the plan is ready */
};

static void *start(void *user)
{
    struct renderer *renderer = user;
    renderer->devices[0].gpu = gpu_create(renderer->choice, false, &renderer->start_error);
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
    renderer->store.scene = &renderer->scene;
    gpu_configure(options->threads);
    renderer->starting = pthread_create(&renderer->starter, NULL, start, renderer) == 0;
    if (!renderer->starting)
        memory_exhausted();
    return renderer;
}

static void drop_plan(struct renderer *renderer)
{
    plan_finish(&renderer->plan);
    buffer_finish(&renderer->plan_key);
}

static void close_scene(struct renderer *renderer)
{
    drop_plan(renderer);
    store_finish(&renderer->store);
    if (renderer->store.device)
        device_trim(renderer->store.device);
    scene_finish(&renderer->scene);
}

void renderer_destroy(struct renderer *renderer)
{
    if (!renderer)
        return;
    wait_for_start(renderer);
    close_scene(renderer);
    device_finish(&renderer->devices[1]);
    device_finish(&renderer->devices[0]);
    free(renderer);
}

bool renderer_open(struct renderer *renderer, const char *path, struct error *err)
{
    if (renderer->loaded && text_equal(renderer->scene.path, path))
        return true;
    close_scene(renderer);
    return renderer->loaded = scene_load(&renderer->scene, path, err);
}

const struct scene *renderer_scene(const struct renderer *renderer)
{
    return &renderer->scene;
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
            if (renderer->store.device)
                gpu_activate(renderer->store.device->gpu);
        }
    }
    if (device->gpu)
        store_move_to(&renderer->store, device);
    return device->gpu != NULL;
}

bool renderer_prepare(struct renderer *renderer, const struct view *request, struct warnings *warnings,
                      struct error *err)
{
    struct buffer key = {0};
    plan_key(request, &key);
    bool ok = key.size == renderer->plan_key.size && memcmp(key.data, renderer->plan_key.data, key.size) == 0;
    if (!ok) {
        drop_plan(renderer);
        ok = plan_build(&renderer->plan, &renderer->store, request, err) && choose_device(renderer, err) &&
             plan_link(&renderer->plan, err);
        buffer_append(&renderer->plan_key, key.data, ok ? key.size : 0);
    }
    buffer_finish(&key);
    warnings_add_all(warnings, &renderer->scene.warnings);
    if (ok)
        warnings_add_all(warnings, &renderer->plan.warnings);
    return ok;
}

bool renderer_draw(struct renderer *renderer, const struct view *request, struct image *out, struct warnings *warnings,
                   struct error *err)
{
    if (!renderer_prepare(renderer, request, warnings, err))
        return false;
    struct arena arena = {0};
    struct view view = scene_view(&renderer->scene, NULL, request, &arena);
    bool ok = frame_draw(&renderer->plan, &view, out, warnings, err);
    arena_finish(&arena);
    if (!ok)
        drop_plan(renderer); /* its targets may be half made */
    return ok;
}

const struct gpu_info *renderer_gpu(const struct renderer *renderer)
{
    return gpu_info(renderer->store.device->gpu);
}

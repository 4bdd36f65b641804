/* Each question is put to a worker, since drivers and importers can crash or hang. */
#include "api/driver_options.h"
#include "app/cli/console.h"
#include "app/files/catalogue.h"
#include "app/process/oom.h"
#include "scene/describe.h"
#include "scene/nodes/tree.h"

struct run {
    struct options *options;
    size_t devices; /* of EGL; at least one job is spent on it */
    json_t *entries;
    enum status status;
};

static void count_devices(void *user, size_t job, struct job_result *result)
{
    (void)user, (void)job;
    buffer_extend(&result->info, (size_t)gpu_device_count());
}

static void keep_count(void *user, size_t job, struct job_result *result)
{
    (void)job;
    ((struct run *)user)->devices = result->info.size;
}

/* The EGL devices, or EGL as a whole if it lists none, and then OSMesa. */
static struct gpu_choice choice_for(const struct run *run, size_t job)
{
    if (job < run->devices)
        return (struct gpu_choice){GPU_BACKEND_EGL, (int)job};
    return (struct gpu_choice){job ? GPU_BACKEND_OSMESA : GPU_BACKEND_EGL, GPU_DEVICE_AUTO};
}

static void try_device(void *user, size_t job, struct job_result *result)
{
    struct gpu_choice choice = choice_for(user, job);
    choice.set_options = driver_options_set;
    struct gpu *gpu = gpu_create(choice, false, &result->error);
    if (!gpu)
        return;
    buffer_append(&result->info, gpu_info(gpu), sizeof(struct gpu_info));
    gpu_activate(gpu);
    gpu_destroy(gpu);
}

static void show_device(void *user, size_t job, struct job_result *result)
{
    struct run *run = user;
    struct gpu_choice choice = choice_for(run, job), asked = run->options->export.worker.choice;
    const struct gpu_info *info = result->error.kind ? NULL : (const struct gpu_info *)result->info.data;
    if ((asked.backend && asked.backend != choice.backend) || (asked.device >= 0 && asked.device != choice.device) ||
        (asked.device == GPU_DEVICE_SOFTWARE && info && !info->software) ||
        (asked.device == GPU_DEVICE_HARDWARE && info && info->software))
        return;
    const char *backend = choice.backend == GPU_BACKEND_EGL ? "egl" : "osmesa";
    const char *label =
        choice.device < 0 ? backend : text_format(&run->options->arena, "%s device %d", backend, choice.device);
    json_t *entry = json_pack("{s:s, s:o?, s:b}", "backend", backend, "device",
                              choice.device < 0 ? NULL : json_integer(choice.device), "available", info != NULL);
    json_array_append_new(run->entries, entry);
    if (!info) {
        const struct error *err = &result->error;
        console_result("%s: not available\n  %s\n  hint: %s", label, *err->detail ? err->detail : err->message,
                       err->hint);
        json_object_set_new(entry, "error", json_from_error(err));
        return;
    }
    run->status = STATUS_DONE;
    console_result("%s: %s (%s)\n  %s; GLSL %d\n  limits: pictures %d a side, textures %d, cube maps %d, %d sample%s",
                   label, info->renderer, info->software ? "software" : "hardware", info->version, info->glsl_version,
                   info->max_size, info->max_texture_size, info->max_cube_size, info->max_samples,
                   text_plural((size_t)info->max_samples));
    json_object_update_new(entry, json_pack("{s:o, s:o, s:b, s:i, s:i, s:i, s:i, s:i}", "renderer",
                                            json_text(info->renderer), "version", json_text(info->version), "software",
                                            info->software, "glsl", info->glsl_version, "max_size", info->max_size,
                                            "max_texture_size", info->max_texture_size, "max_cube_size",
                                            info->max_cube_size, "max_samples", info->max_samples));
}

static void inspect_scene(void *user, size_t job, struct job_result *result)
{
    struct options *options = ((struct run *)user)->options;
    struct scene scene = {.assets.inputs.reach.options = &options->export.worker.reach};
    const char *path = catalogue_locate(&options->arena, options->arguments.items[job], &result->error);
    oom_note(OOM_LOADING, path ? path : "");
    if (path && scene_load(&scene, path, &result->error)) {
        json_t *facts = describe_scene(&scene, &result->data);
        if (options->json)
            json_object_set_new(facts, "tree", tree_to_json(&scene));
        else
            tree_append_text(&scene, options->export.worker.pool.verbose, &result->data);
        json_append_to(&result->info, facts, JSON_COMPACT);
        json_decref(facts);
        warnings_add_all(&result->warnings, &scene.warnings);
        if (options->export.worker.strict)
            warnings_refuse(&result->warnings, ERROR_WARNING, &result->error);
    }
    scene_finish(&scene);
}

static void show_scene(void *user, size_t job, struct job_result *result)
{
    struct run *run = user;
    const char *name = run->options->arguments.items[job];
    json_t *entry = json_pack("{s:o}", "scene", json_text(name));
    json_array_append_new(run->entries, entry);
    console_warn(&result->warnings);
    if (result->error.kind) {
        error_relocate(&result->error, IN_FILE(*result->error.file ? NULL : name));
        run->status = status_worse(run->status, console_fail(&result->error));
        json_object_set_new(entry, "error", json_from_error(&result->error));
    } else {
        console_result("%s%s", name, buffer_text(&result->data));
        json_object_update_new(entry, json_loadb(result->info.data, result->info.size, 0, NULL));
    }
}

static enum status info(struct options *options)
{
    struct run run = {.options = options, .entries = json_array()};
    struct pool_options pool = options->export.worker.pool;
    if (options->arguments.count) {
        runner_run(&(struct runner_desc){pool, 0, options->arguments.count, &run, inspect_scene, show_scene});
        console_json(json_pack("{s:o}", "results", run.entries));
        return run.status;
    }
    run.status = STATUS_BAD_MACHINE;
    console_result("glshot " GLSHOT_VERSION);
    runner_run(&(struct runner_desc){pool, 0, 1, &run, count_devices, keep_count});
    runner_run(&(struct runner_desc){pool, 0, (run.devices ? run.devices : 1) + 1, &run, try_device, show_device});
    console_json(json_pack("{s:s, s:o}", "glshot", GLSHOT_VERSION, "devices", run.entries));
    if (run.status != STATUS_DONE)
        console_note("glshot: no such device can draw");
    return run.status;
}

const struct command command_info = {
    "info", "[MODEL...]", "Show the drivers, or what a model holds", 0, SIZE_MAX, {&options_drawing, &options_common},
    info,
};

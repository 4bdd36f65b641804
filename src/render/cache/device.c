#include "render/cache/device.h"

#include "glsl/rewrite/watch.h"

enum { SPARE_PROGRAMS = 32 };
#define SPARE_BAKED_BYTES (16 * MEBIBYTE)

static void destroy_program(void *program)
{
    gpu_program_destroy(program);
}

struct gpu_program *device_program(struct device *device, struct digest key, const char *const texts[STAGE_COUNT],
                                   struct gpu_log *log)
{
    struct gpu_program *program = cache_get(&device->programs, key);
    if (program)
        return program;
    program = gpu_program_create(device->gpu, texts, log);
    return program ? cache_put(&device->programs, key, program, 1, destroy_program) : NULL;
}

struct gpu_program *device_watched_program(struct device *device, struct digest key, const struct glsl_program *glsl,
                                           const struct gpu_program *plain)
{
    key = digest_add_text(key, "watched");
    struct gpu_program *program = cache_get(&device->programs, key);
    if (program)
        return program;
    struct arena arena = {0};
    struct gpu_log log = {0};
    const char *texts[STAGE_COUNT] = {0};
    watch_loops(glsl, texts, &arena);
    program = device_program(device, key, texts, &log);
    if (program)
        gpu_program_watch(program, plain, GLSL_RENAMED);
    buffer_finish(&log.text);
    arena_finish(&arena);
    return program;
}

bool device_fit_target(struct device *device, struct gpu_target **target, const struct gpu_target_desc *desc,
                       bool *made, struct error *err)
{
    const struct gpu_target_desc *old = *target ? gpu_target_desc(*target) : NULL;
    if (old && old->width == desc->width && old->height == desc->height && old->samples == desc->samples &&
        old->format == desc->format && old->cube == desc->cube && old->opaque == desc->opaque &&
        old->layered == desc->layered)
        return true;
    *made = true;
    gpu_target_destroy(*target);
    *target = gpu_target_create(device->gpu, desc, err);
    return *target != NULL;
}

void device_trim(struct device *device)
{
    cache_trim(&device->programs, SPARE_PROGRAMS);
    cache_trim(&device->baked, SPARE_BAKED_BYTES);
}

void device_finish(struct device *device)
{
    if (!device->gpu)
        return;
    gpu_activate(device->gpu);
    cache_finish(&device->programs);
    cache_finish(&device->baked);
    for (size_t i = 0; i < CHANNEL_COUNT; i++)
        gpu_target_destroy(device->outputs[i]);
    if (device->workspace)
        device->destroy_workspace(device->workspace);
    gpu_destroy(device->gpu);
    *device = (struct device){0};
}

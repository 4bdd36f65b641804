#include "render/device.h"

enum { MOST_KEPT_PROGRAMS = 32 };

struct gpu_program *device_program(struct device *device, const char *const texts[STAGE_COUNT], struct gpu_log *log)
{
    struct buffer key = {0};
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        buffer_printf(&key, "%s%c", texts[stage] ? texts[stage] : "", '\0');
    void **slot = map_slot(&device->programs, key.data, key.size);
    buffer_finish(&key);
    if (!*slot) {
        *slot = gpu_program_create(device->gpu, texts, log);
        device->program_count++;
    }
    return *slot;
}

static void destroy_program(void *program)
{
    gpu_program_destroy(program);
}

bool device_fit_target(struct device *device, struct gpu_target **target, const struct gpu_target_desc *desc,
                       struct error *err)
{
    const struct gpu_target_desc *old = *target ? gpu_target_desc(*target) : NULL;
    if (old && old->width == desc->width && old->height == desc->height && old->samples == desc->samples &&
        old->format == desc->format && old->cube == desc->cube && old->opaque == desc->opaque)
        return true;
    gpu_target_destroy(*target);
    *target = gpu_target_create(device->gpu, desc, err);
    return *target != NULL;
}

void device_trim(struct device *device)
{
    if (device->program_count <= MOST_KEPT_PROGRAMS)
        return;
    map_finish(&device->programs, destroy_program);
    device->program_count = 0;
}

void device_finish(struct device *device)
{
    if (!device->gpu)
        return;
    gpu_activate(device->gpu);
    map_finish(&device->programs, destroy_program);
    gpu_target_destroy(device->picture);
    gpu_destroy(device->gpu);
    *device = (struct device){0};
}

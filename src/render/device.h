/* A context, and what outlasts a scene on it. */
#pragma once

#include "base/map.h"
#include "gpu/gpu.h"

struct device {
    struct gpu *gpu;
    struct map programs; /* by source */
    size_t program_count;
    struct gpu_target *picture;
};

/* Compiles the shaders, unless it has done so before. On failure, returns NULL and fills the log. */
struct gpu_program *device_program(struct device *device, const char *const texts[STAGE_COUNT], struct gpu_log *log);

/* Makes sure that *target is as described, and keeps it if it already is. */
bool device_fit_target(struct device *device, struct gpu_target **target, const struct gpu_target_desc *desc,
                       struct error *err);

/* Between scenes: drops the compiled shaders if they have become many, so that memory stays flat. */
void device_trim(struct device *device);
void device_finish(struct device *device);

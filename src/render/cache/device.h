/* A context, and what outlasts a scene on it. */
#pragma once

#include "base/cache.h"
#include "glsl/glsl.h"
#include "gpu/gpu.h"
#include "render/frame.h"

struct device {
    struct gpu *gpu;
    struct cache programs;
    struct cache baked;                        /* the textures of steps that have a `bake_key` */
    struct gpu_target *outputs[CHANNEL_COUNT]; /* for the steps that are read back */
    /* What a back end works in, and keeps from one scene to the next. It goes before the context. */
    void *workspace;
    void (*destroy_workspace)(void *workspace);
};

/* Compiles the shaders, unless it has done so before. `key` is their digest. On failure, returns NULL and fills the
 * log. */
struct gpu_program *device_program(struct device *device, struct digest key, const char *const texts[STAGE_COUNT],
                                   struct gpu_log *log);

/* The same, made to count the runs that llvmpipe cuts short. `plain` is the program as written. NULL if the driver
 * refuses it. */
struct gpu_program *device_watched_program(struct device *device, struct digest key, const struct glsl_program *glsl,
                                           const struct gpu_program *plain);

/* Makes sure that *target is as described, and keeps it if it already is. Otherwise it sets *made. */
bool device_fit_target(struct device *device, struct gpu_target **target, const struct gpu_target_desc *desc,
                       bool *made, struct error *err);

/* Drops programs and baked textures, but for those used since the last call and a few more. */
void device_trim(struct device *device);
void device_finish(struct device *device);

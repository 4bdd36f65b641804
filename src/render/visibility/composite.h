/* Hands a framebuffer's samples to the driver, with their depths, as if the driver had drawn them. */
#pragma once

#include "render/cache/device.h"
#include "render/visibility/raster/framebuffer.h"

/* A zeroed compositor is empty and ready. */
struct compositor {
    struct gpu_target *tiles;    /* a row for each: its corners in clip space, its depths, and its colours */
    struct gpu_program *program; /* the device's */
};

/* It takes a shader that runs for each sample. */
bool composite_is_possible(const struct gpu_info *gpu);

/* Comes before the target of this description begins, in each frame. */
bool composite_prepare(struct compositor *compositor, struct device *device, const struct gpu_target_desc *target,
                       struct error *err);

/* Draws the samples that have a depth into the target that has begun, with the usual depth test. */
void composite_draw(const struct compositor *compositor, const struct framebuffer *framebuffer);

void composite_finish(struct compositor *compositor);

/* Hands a framebuffer's samples to the driver, with their depths, as if the driver had drawn them. */
#pragma once

#include "render/cache/device.h"
#include "render/visibility/raster/framebuffer.h"

/* A zeroed compositor is empty and ready. */
struct compositor {
    struct gpu_target *tiles;        /* a row for each: its corners in clip space, its depths, and its colours */
    struct gpu_program *programs[2]; /* the device's, by a framebuffer's `over_depths` */
};

/* It takes a shader that runs for each sample. */
bool composite_is_possible(const struct gpu_info *gpu);

/* Comes before the target of this description begins, in each frame. */
bool composite_prepare(struct compositor *compositor, struct device *device, const struct gpu_target_desc *target,
                       bool over_depths, struct error *err);

/* Draws the samples that have a depth into the target that has begun, with the usual depth test. If the
 * framebuffer is `over_depths`, they have had their test, and are blended. */
void composite_draw(const struct compositor *compositor, const struct framebuffer *framebuffer);

void composite_finish(struct compositor *compositor);

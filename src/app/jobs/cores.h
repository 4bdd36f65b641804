/* How the machine's cores are shared out among the workers that draw. */
#pragma once

#include "app/jobs/task.h"
#include "render/renderer.h"

/* Settles the number of workers for so many tasks, or for any number if that is 0. With 0 jobs, it is one for each
 * core, or a few on a GPU unless the encoder is slow. Returns each worker's share of the cores, which is at least 1. */
int cores_share(struct pool_options *pool, struct gpu_choice choice, bool slow_encoder, size_t tasks);

/* For the renderer of each of those workers. */
struct render_options cores_render_options(const struct pool_options *pool, struct gpu_choice choice);

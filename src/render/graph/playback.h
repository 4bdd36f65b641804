/* Keeps the uploads of textures that play at the frame that is being drawn. */
#pragma once

#include "render/graph/graph.h"

/* Has the step follow the clock, and gives the playback for a texture that is `playing`. Draws that sample it alike
 * share one. NULL on failure. */
struct playback *playback_link(struct graph *graph, struct graph_step *step, const struct texture *texture,
                               const struct gpu_variable *sampler, struct error *err);

/* Comes before the step is run. */
bool playback_update(struct graph *graph, const struct graph_step *step, struct error *err);

/* How many seconds into its loop a texture is; 0 for a still, and for NULL. */
double playback_time(const struct graph *graph, const struct texture *texture);

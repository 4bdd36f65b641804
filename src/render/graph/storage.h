/* The contents of the scene's buffers from step to step. Only the writes of replayed steps last: any other step may run
 * once for many frames, or many times for one. */
#pragma once

#include "render/graph/graph.h"

/* Gives each buffer what it holds before frame 0. */
void storage_rewind(struct graph *graph);

/* Comes before each run of a step. */
void storage_prepare(struct graph *graph, const struct graph_step *step);

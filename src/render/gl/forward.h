/* The back end that has the driver rasterise and shade each draw. It can draw every step. */
#pragma once

#include "render/graph/graph.h"

extern const struct back_end forward_back_end;

/* Its functions, for a back end that takes only some of a step's draws. Those have their shaders by then. */
bool forward_prepare(struct graph *graph, struct graph_step *step, struct error *err);
bool forward_run(struct graph *graph, struct graph_step *step, struct frame *frame, struct error *err);

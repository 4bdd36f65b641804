/* Draws the steps that this back end has prepared. */
#pragma once

#include "render/graph/graph.h"

/* Decodes the maps that the frame will read, and makes room for it. */
bool visibility_begin_frame(struct graph *graph, struct error *err);

/* The driver draws the step's background, and the rest is rasterised over that. */
bool visibility_run(struct graph *graph, struct graph_step *step, struct frame *frame, struct error *err);

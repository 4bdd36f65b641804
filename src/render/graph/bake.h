/* Runs a step that works its texture out on the CPU. */
#pragma once

#include "render/graph/graph.h"

bool bake_run(struct graph *graph, struct graph_step *step, struct error *err);

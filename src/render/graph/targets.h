/* Giving each step the target that it declares. */
#pragma once

#include "render/graph/graph.h"

/* Keeps those that are right already. A step whose target is new counts as never run. */
bool targets_fit(struct graph *graph, const struct view *view, struct window window, struct warnings *warnings,
                 struct error *err);

/* The size that targets_fit gives a step. */
struct size targets_size(const struct graph *graph, const struct graph_step *step, const struct view *view,
                         struct window window, struct warnings *warnings);

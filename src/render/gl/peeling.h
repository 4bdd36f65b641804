/* Has the driver order translucent surfaces at each sample. */
#pragma once

#include "render/graph/graph.h"

/* How many samples the shaders of a step's layered draws must provide for. It needs the graph's `gpu`. */
int peeling_samples(const struct graph *graph, const struct graph_step *step);

/* Makes an effect of the built-in material keep to one layer. It comes before the maps are added. */
void peeling_add(struct effect *effect, const struct graph *graph, const struct graph_step *step);

/* As issue_instances, but with each run of those of layered draws blended from far to near. */
void peeling_issue(struct graph *graph, const struct graph_step *step, struct gpu_target *target,
                   struct builtin_state state, const struct posed_instance *instances, size_t count);

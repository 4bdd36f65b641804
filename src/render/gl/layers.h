/* Has the driver order translucent surfaces at each sample. */
#pragma once

#include "render/graph/graph.h"

/* How many samples the shaders of a step's layered draws must provide for. It needs the graph's `gpu`. */
int layers_samples(const struct graph *graph, const struct graph_step *step);

/* Makes an effect of the built-in material keep to one layer. It comes before the maps are added. */
void layers_add(struct effect *effect, const struct graph *graph, const struct graph_step *step);

/* As issue_instances, but with those of layered draws, which must be in a row, blended from far to near. */
void layers_issue(struct graph *graph, const struct graph_step *step, struct gpu_target *target,
                  struct builtin_state state, const struct posed_instance *instances, size_t count);

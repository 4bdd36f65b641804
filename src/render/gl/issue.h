/* The driver's draw calls for a step's instances. */
#pragma once

#include "render/graph/graph.h"

/* Draws into the target that has begun. */
void issue_instances(struct graph *graph, const struct graph_step *step, struct builtin_state state,
                     const struct posed_instance *instances, size_t count);

/* For a step with a compute shader. */
void issue_dispatch(const struct graph *graph, const struct graph_step *step, struct builtin_state state);

/* Giving a linked draw's program its values. */
#pragma once

#include "render/graph/graph.h"

/* Makes the draw's program the one in use, with all its uniforms. */
void uniforms_set(const struct graph *graph, const struct graph_step *step, const struct graph_draw *draw,
                  const struct builtin_state *state);

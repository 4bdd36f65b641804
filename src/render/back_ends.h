/* Choosing a back end for a plan. */
#pragma once

#include "render/graph/graph.h"

/* Fails if the setup asks for one that cannot draw it. The plan need have no steps yet. */
bool back_ends_check(struct plan *plan, struct error *err);

/* The one that is quickest for this plan on that driver. If the picture is traced, it draws the other channels. */
const struct back_end *back_ends_choose(const struct plan *plan, const struct gpu_info *gpu);

/* Whether the choice is the same on both, for any plan. */
bool back_ends_choose_alike(const struct gpu_info *a, const struct gpu_info *b);

/* Fills a graph, of which the first members are set, and has each step's back end prepare it. It needs no context.
 * graph_finish is due in any case. */
bool back_ends_prepare(struct graph *graph, struct error *err);

/* Draws a deferred step. */
#pragma once

#include "render/plan.h"

/* Its forward draws come first, and the rest are drawn over them. The image gets the step's size and format. That of
 * a step that others read also goes into its target. */
bool deferred_run(struct plan *plan, struct step *step, const struct builtin_state *state, struct arena *poses,
                  struct image *image, struct error *err);

/* Goes through the step without shading, and flags the blocks of its maps that it will read.
 */
bool deferred_mark(struct plan *plan, struct step *step, const struct builtin_state *state, struct arena *poses,
                   struct error *err);

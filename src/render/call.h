/* Issuing a step's draws. */
#pragma once

#include "render/plan.h"

/* Draws calls into the target that has begun. The state's `model` is the scene's turn; the actors' poses, at the
 * state's time, go into the arena. With `depth_only`, only what could cast a shadow is drawn. */
void calls_draw(struct plan *plan, const struct step *step, const struct builtin_state *state, bool depth_only,
                struct arena *poses);

/* Where each step's camera stands. */
#pragma once

#include "render/plan.h"

/* Brings the plan's extent and viewpoint up to date for a picture. */
void framing_update(struct plan *plan, const struct view *view);

/* `face` counts only in a cube pass. */
struct viewpoint framing_viewpoint(const struct plan *plan, const struct step *step, int face);

/* Fills in where the ground lies, after the scene's turn. */
void framing_ground(const struct plan *plan, mat4s turn, struct builtin_state *state);

/* The actor's moment at a time. */
struct moment framing_moment(const struct actor *actor, double time);

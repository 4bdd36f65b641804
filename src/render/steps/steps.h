/* From a setup to its plan. */
#pragma once

#include "render/plan/plan.h"

/* Adds every step, and reads the files that they need, with no context. plan_finish is due in any case. */
bool steps_build(struct plan *plan, struct error *err);

/* The kinds of step. Each adds its own to the plan if the setup calls for them. */
bool environment_add_steps(struct plan *plan, struct error *err);
bool passes_add_steps(struct plan *plan, struct error *err);
bool environment_add_steps_for_pass(struct plan *plan, struct error *err); /* if one draws the environment */
bool ground_shadow_add_steps(struct plan *plan, struct error *err);
bool shadow_maps_add_steps(struct plan *plan, struct error *err);
bool occlusion_add_steps(struct plan *plan, struct error *err);
bool relief_add_steps(struct plan *plan, struct error *err);
bool glass_add_steps(struct plan *plan, struct error *err);
bool picture_add_steps(struct plan *plan, struct error *err);
bool channels_add_steps(struct plan *plan, struct error *err);

/* Of the step that copies a pass as the texture asks: divided by its alpha, or turned over. NULL if it asks for
 * neither. A cube, or a pass of integers, has no such step. */
const char *passes_copy_name(struct arena *arena, const struct texture *texture);

/* These add a draw to a step, likewise. With `linear`, its target holds light. */
bool environment_add_backdrop(struct plan *plan, struct step *step, bool linear, struct error *err);
bool ground_shadow_add_ground(struct plan *plan, struct step *step, bool linear, struct error *err);

/* The draws of a scene's objects, each with its own shader or the built-in material. */
#pragma once

#include "render/material/shading.h"

/* Adds one part, with the state that it has in a picture. NULL on failure. */
struct draw *objects_add_own_shader(struct plan *plan, struct step *step, const struct setup_object *given, size_t part,
                                    struct error *err);
struct draw *objects_add_material(struct plan *plan, struct step *step, const struct setup_object *given, size_t part,
                                  enum material_output output, struct error *err);

/* Adds every part of every object. `output` is for those that have the built-in material. */
bool objects_add_draws(struct plan *plan, struct step *step, struct setup_objects objects, enum material_output output,
                       struct error *err);

/* The same for those of the picture's objects that could cast a shadow, with both sides drawn. */
bool objects_add_casters(struct plan *plan, struct step *step, enum material_output output, struct error *err);

/* Makes a draw write its depth and its values as they are, in its place in the list. */
void objects_make_solid(struct draw *draw);

/* AFTER(CHANGE_TIME) unless the picture's objects keep their shape and place at all times. */
unsigned objects_reruns(const struct plan *plan);

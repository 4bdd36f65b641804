/* The two halves of plan_link: each finds where one kind of a program's variables get their values. */
#pragma once

#include "render/plan.h"

bool link_uniforms(struct plan *plan, struct step *step, struct call *call, struct error *err);
bool link_attributes(struct plan *plan, struct call *call, struct error *err);

/* Where the shader declares a variable, for messages. */
struct place link_place(const struct call *call, const char *name, struct arena *arena);

/* The standard attributes' names, ended by NULL. */
extern const char *const link_attribute_names[];

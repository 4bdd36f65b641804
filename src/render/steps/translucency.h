/* How a step's translucent draws of the built-in material are ordered. */
#pragma once

#include "render/plan/plan.h"

/* Comes once the step has all its draws. */
void translucency_settle(struct step *step);

/* From a setup to its steps. */
#pragma once

#include "render/plan/plan.h"

/* Adds every step, and reads the files that they need, with no context. plan_finish is due in any case. */
bool plan_build(struct plan *plan, struct error *err);

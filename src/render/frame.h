/* Running a plan's steps for one picture. */
#pragma once

#include "render/plan.h"

enum { FRAME_MAX_REPLAYED = 1000000 };

/* `view` has every setting, and agrees with the plan's key. */
bool frame_draw(struct plan *plan, const struct view *view, struct image *out, struct warnings *warnings,
                struct error *err);

/* A stack of translucent panes is what the driver draws best: its triangles are large, and planes put them in order. */
#pragma once

#include "render/plan/plan.h"

/* Whether the picture has few triangles, of which many are layered, stand still, and lie in parallel planes. */
bool panes_are_stacked(const struct plan *plan);

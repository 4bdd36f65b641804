/* What a draw gets from the host of its own shader. */
#pragma once

#include "render/plan/plan.h"

/* Before the shader is read. */
void host_feed_color_map(const struct step *step, struct draw *draw);

/* After that: the mesh, its matrices and the blending. */
void host_adapt_draw(const struct step *step, struct draw *draw);

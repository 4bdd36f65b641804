/* What is left of a surface on one side of a plane. */
#pragma once

#include "model/pose.h"
#include "scene/section/plane.h"

/* The result has the part's pose as its shape, and no longer deforms. It may have no vertices. */
struct surface *cut_surface(const struct posed_part *part, const struct section_plane *plane, struct arena *arena);

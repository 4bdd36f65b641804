/* Near and far planes that lie close round what is in view. A depth buffer then tells surfaces apart whatever planes
 * the camera has, and those still clip what they did. */
#pragma once

#include "render/plan/framing.h"

/* A zeroed set leaves the camera's own planes. */
struct depth_planes {
    bool narrowed;
    vec2s terms; /* see camera_depth_terms */
    /* Optional: terms for each of the picture's instances, where the nearest have half of the buffer to themselves. */
    vec2s *by_instance;
};

/* False if the camera's own planes are good, or if a user's shader could tell that they had moved. */
bool depth_planes_wanted(const struct plan *plan, const struct framing *framing);

/* Fills a zeroed set. `poses` are of the picture's objects, before the scene's `turn`. */
void depth_planes_fit(struct depth_planes *planes, const struct instances *instances, const struct pose *poses,
                      const struct framing *framing, mat4s turn);

void depth_planes_finish(struct depth_planes *planes);

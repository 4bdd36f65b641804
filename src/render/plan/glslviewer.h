/* glslViewer's light and camera, and the uniforms that tell of them. */
#pragma once

#include "render/plan/builtin.h"

/* NULL if glslViewer has no uniform of that name and kind. Those that glshot has too are not among them. */
const struct builtin *glslviewer_find_builtin(const char *name, bool matrix);

/* The camera of its shadow map, for a step. */
struct viewpoint glslviewer_light_camera(const void *data, const struct builtin_state *state, int face);

/* Each does nothing unless the setup asks for it, and leaves what the user has given. */
void glslviewer_place_camera(const struct setup *setup, const struct view *view, struct camera *camera);
void glslviewer_set_planes(const struct setup *setup, const struct camera *camera, const struct extent *extent,
                           struct viewpoint *viewpoint);

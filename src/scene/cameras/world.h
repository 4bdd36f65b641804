/* The picture's camera, and the way between the scene's space and the world of pinhole.h. They differ for a bare
 * model, which the scene stands upright, and by the setup's origin. */
#pragma once

#include "scene/cameras/camera.h"
#include "scene/setup.h"

/* The turn from the scene's space to the world. */
mat4s world_rotation(const struct setup *setup);

/* The camera of one frame, with the view's settings applied. If it is exact, its pinhole is in the scene's space. */
struct camera world_camera(const struct setup *setup, const struct view *view);

/* How far the scene is turned in one frame, in degrees. */
double world_angle(const struct view *view);

/* `seen` looks at the scene after its `turn`. */
struct pinhole world_pinhole(const struct setup *setup, const struct viewpoint *seen, mat4s turn, struct size size);

struct world_bounds world_bounds(const struct setup *setup, const struct framing_points *points,
                                 const struct extent *extent);

/* Fills in each `reach`. */
void world_reaches(const struct setup *setup, const struct framing_points *points, const struct extent *extent,
                   struct world_reach *reaches, size_t count);

/* Between callers' cameras and the engine's. */
#pragma once

#include "api/call.h"
#include "scene/scene.h"

/* Gives the settings the camera, and its size if they have none. It has been through call_read_struct. */
bool camera_from_caller(const struct glshot_camera *given, const struct scene *scene, struct view *settings,
                        struct error *err);

struct glshot_camera camera_to_caller(const struct pinhole *pinhole, struct size size,
                                      enum glshot_convention convention);

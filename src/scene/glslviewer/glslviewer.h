/* What glslViewer makes of a shader. Unlike a package's, its passes depend on the settings: on whether there is a
 * model, on the macros and on the picture's size. So they are made with the setup, and not as the scene is loaded. */
#pragma once

#include "scene/glslviewer/context.h"

/* Marks the objects whose shaders are for glslViewer. If the scene is just one such shader, on any objects, it also
 * gets that shader's passes, background and floor. */
bool glslviewer_set_up(const struct glslviewer_setup *setup, struct error *err);

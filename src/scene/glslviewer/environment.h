/* glslViewer's cube map and its spherical harmonics. */
#pragma once

#include "scene/glslviewer/builder.h"

/* Gives every object u_cubeMap, u_SH and their macros, if the settings have an image for them. */
bool viewer_add_environment(struct viewer_builder *builder, struct error *err);

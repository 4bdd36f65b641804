/* The passes that cover their textures: buffers, convolution pyramids and jump floods. */
#pragma once

#include "scene/glslviewer/builder.h"

/* Adds them in glslViewer's order. */
void viewer_add_filters(struct viewer_builder *builder, bool only_buffers);

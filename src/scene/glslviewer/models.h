/* The passes that draw the objects, and what glslViewer draws with them: a background and a floor. */
#pragma once

#include "scene/glslviewer/builder.h"

/* Adds the passes, and gives what is left to draw in the picture. `floor` is the models' lowest point. */
struct viewer_objects viewer_add_models(struct viewer_builder *builder, double floor);

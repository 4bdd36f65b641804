/* The parts of a setup that are read and changed for glslViewer's shaders. */
#pragma once

#include "scene/glslviewer/facts.h"
#include "scene/objects/setup_object.h"
#include "scene/scene.h"

struct glslviewer_setup {
    struct scene *scene;
    const struct view *view;
    struct arena *arena;
    struct warnings *warnings;
    struct setup_objects *objects;
    struct passes *passes;
    const struct setup_objects **pass_objects;
    bool *has_own_models;
    struct glslviewer_facts *facts;
};

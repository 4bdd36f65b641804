/* Shaders that come with their own passes, inputs and defaults. */
#pragma once

#include "import/import.h"
#include "scene/passes/pass.h"

/* What a package makes of a scene. */
struct package_scene {
    struct object object; /* that covers the picture */
    struct passes passes;
    struct entries uniforms; /* their defaults */
    double duration;         /* in seconds; 0 if it has none */
    enum chain_kind chain;
};

/* Whether a JSON file's text is a package, and not a scene or anything else. */
bool packages_has_json(const char *text);

/* Takes a fullscreen object, with the rest zeroed, and leaves it so unless its shader is a package. A shader that
 * cannot be read is left for later. */
bool packages_unpack(const struct import_context *context, struct package_scene *scene, struct error *err);

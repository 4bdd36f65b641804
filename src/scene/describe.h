/* What a model or a scene holds: counts, bounds, materials and clips. */
#pragma once

#include "base/json.h"
#include "scene/scene.h"

/* Returns the facts as JSON, and appends them as indented lines, each after a newline. A model file's bounds are in its
 * own axes and units, at rest. */
json_t *describe_scene(struct scene *scene, struct buffer *text);

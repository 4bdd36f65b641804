/* The tree of a scene's objects and their nodes, for `info`. */
#pragma once

#include "base/json.h"
#include "scene/scene.h"

/* Appends indented lines, each after a newline. Unless it is to be `whole`, a large tree is cut down to its upper
 * levels. */
void tree_append_text(const struct scene *scene, bool whole, struct buffer *text);

/* A flat list in the same order, since parsers refuse deep nesting. */
json_t *tree_to_json(const struct scene *scene);

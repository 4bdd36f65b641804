/* Scenes by name. */
#pragma once

#include "base/files/reach.h"

/* The path that a SCENE argument stands for: a file, a name under scenes/, or a built-in scene. NULL on failure. */
const char *catalogue_locate(struct arena *arena, const char *name, struct error *err);

void catalogue_builtin_names(struct strings *names, struct arena *arena);

/* Whether its extension is that of a kind of model which glshot does not read. */
bool catalogue_is_unread_model(const char *path);

/* Adds the models and scenes under a folder, as paths from it, in order. Models that are not read are among them. */
bool catalogue_walk_drawable(const char *folder, struct strings *files, struct arena *arena, struct error *err);

/* Adds the scene files under a folder, as paths from it, in order. A .json file counts if it has `objects`, or is a
 * package. */
bool catalogue_walk(const char *folder, struct strings *files, struct arena *arena, struct error *err);

/* Takes out of a list of paths from the folder each .glsl file that is another's vertex shader. */
void catalogue_drop_vertex_shaders(const char *folder, struct strings *files);

/* False for the other files that lie among scenes: JSON, or a PROJECT_FILE, with no `objects`. */
bool catalogue_is_drawable(const char *path);

/* Adds the paths, in order, that match a shell pattern and have the extension of a scene, a shader or a model. A part
 * that is ** stands for any folders, and a folder for all that is under it. */
bool catalogue_match(const char *pattern, struct strings *paths, struct arena *arena, struct error *err);

/* The folder under which all of a pattern's matches lie, and how many levels down at most: 1 for its own files. */
const char *catalogue_pattern_reach(struct arena *arena, const char *pattern, int *levels);

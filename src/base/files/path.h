/* File names as text. Results that are not part of an argument belong to the arena. */
#pragma once

#include "base/memory.h"

/* An absolute name, or an empty folder, gives the name itself. */
char *path_join(struct arena *arena, const char *folder, const char *name);

/* The folder that holds path; "" for the current one. */
char *path_folder(struct arena *arena, const char *path);

/* What name means when written inside file. With a NULL file, that is the name itself. */
char *path_beside(struct arena *arena, const char *file, const char *name);

/* Removes ".", "name/.." and repeated slashes, without asking the file system. */
char *path_normalise(struct arena *arena, const char *path);

/* A normalised absolute path. Symbolic links are kept. */
char *path_absolute(struct arena *arena, const char *path);

/* An absolute path with its links resolved, as far as it exists. This one asks the file system. It gives "" for a
 * file whose links lead further than a path can be long. */
char *path_resolve(struct arena *arena, const char *path);

/* The way from folder to path. */
char *path_relative(struct arena *arena, const char *folder, const char *path);

const char *path_name(const char *path);

/* With its dot; "" if there is none. */
const char *path_extension(const char *path);

/* Whether the extension, in any letter case, is in a list such as ".yaml .yml". */
bool path_has_extension(const char *path, const char *extensions);
char *path_without_extension(struct arena *arena, const char *path);

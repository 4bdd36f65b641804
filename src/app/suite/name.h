/* Tests' names, and where their goldens are. */
#pragma once

#include "image/decode.h"

/* The files that count as images in a folder, whether or not they can be read. */
#define TEST_IMAGE_EXTENSIONS IMAGE_EXTENSIONS " " IMAGE_UNREAD_EXTENSIONS

/* Whether a name is text that stays inside the folder that it is joined to. */
bool test_name_is_safe(const char *name);

/* `file` is an image test's path from the golden folder. It is NULL or "" for a shot. */
char *test_golden_path(struct arena *arena, const char *folder, const char *name, const char *file);

/* The scene that glshot drew a file in the golden folder from; NULL if no test wrote it. */
const char *golden_scene(struct arena *arena, const char *folder, const char *file);

/* For a/b.png, that is a/b.alternates/LABEL.png. */
char *golden_alternate_path(struct arena *arena, const char *golden, const char *label);

/* The golden that a path is an alternate of, or else the path itself. */
const char *golden_of_alternate(struct arena *arena, const char *path);

/* Adds the paths of a golden's alternates, in order. */
bool golden_list_alternates(const char *golden, struct strings *paths, struct error *err);

/* For a golden that is replaced: its alternates would still let the old picture pass. */
void golden_warn_of_alternates(const char *golden, struct warnings *warnings);

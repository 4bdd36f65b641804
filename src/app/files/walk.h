/* The files under a folder. */
#pragma once

#include "base/error.h"
#include "base/text.h"

/* Adds those that have one of the extensions (see path_has_extension), as paths from folder, and sorts the list. Hidden
 * files and folders are passed over. */
bool walk_folder(const char *folder, const char *extensions, struct strings *out, struct error *err);

/* A file with no entry point, which is compiled only to be checked. */
#pragma once

#include "glsl/parse/source.h"

/* The driver reports this where conditionals leave it none of the file's code to compile. */
#define LIBRARY_UNCHECKED "glshot_unchecked"

/* Adds the lines that make that an error. Code is the file's functions and structs, or its declarations if it has none;
 * what it includes does not count. Returns where its code starts, or NOWHERE. */
struct place library_require_code(struct source *source, const char *path, struct arena *arena);

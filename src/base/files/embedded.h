/* Files compiled into the binary. Their paths are EMBEDDED_ROOT and then their path in the source tree. */
#pragma once

#include <stddef.h>

#define EMBEDDED_ROOT "built-in:/"

struct embedded_file {
    const char *path; /* in the source tree */
    const char *data; /* followed by a NUL */
    size_t size;
};

/* Sorted by path, and ended by a NULL path. The build generates it. */
extern const struct embedded_file embedded_files[];

/* Takes a path that begins with EMBEDDED_ROOT. Returns NULL for any other, and for a file that is not there. */
const struct embedded_file *embedded_find(const char *path);

/* The text of a file that the build is known to embed, by its path in the source tree. */
const char *embedded_text(const char *path);

/* Reading files and folders. Embedded files are read through the same calls. */
#pragma once

#include <stdbool.h>

#include "base/buffer.h"
#include "base/error.h"
#include "base/text.h"

#define FILE_LFS_POINTER "this is a Git LFS pointer, not the file itself"

#define MEBIBYTE ((size_t)1 << 20)

/* Whether there is anything but a folder at path. */
bool file_exists(const char *path);
bool file_is_folder(const char *path);

/* Whether it is a pipe, a device or the like. */
bool file_is_special(const char *path);

/* Whether two paths lead to one existing file. */
bool file_same(const char *a, const char *b);

/* Whether an existing file lies under a folder, once symbolic links are followed. */
bool file_is_inside(const char *folder, const char *path);

/* Replaces the contents of out with the whole file. Refuses more than limit bytes, and Git LFS pointers. */
bool file_read(const char *path, size_t limit, struct buffer *out, struct error *err);

/* Whether a regular file holds exactly these bytes. */
bool file_holds(const char *path, const void *data, size_t size);

/* If the path is a pipe, this process and those forked from now on can each read all of it, and more than once. */
void file_share_pipe(const char *path);

bool file_read_standard_input(size_t limit, struct buffer *out, struct error *err);

/* Adds the files under folder that have one of the extensions (see path_has_extension), as paths from folder, and
 * sorts the list. Hidden files and folders are passed over. */
bool file_walk(const char *folder, const char *extensions, struct strings *out, struct error *err);

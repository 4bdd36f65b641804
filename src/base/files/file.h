/* Reading files. Embedded files are read through the same calls. */
#pragma once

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
typedef bool file_reader(const char *path, size_t limit, struct buffer *out, struct error *err);
file_reader file_read;

/* The same for all that is left of an open file. `path` is for messages. */
bool file_read_open(int fd, const char *path, size_t limit, struct buffer *out, struct error *err);

/* Fills the error for a value of errno, and gives false. */
bool file_unreadable(const char *path, int code, struct error *err);

/* Whether a regular file holds exactly these bytes. */
bool file_holds(const char *path, const void *data, size_t size);

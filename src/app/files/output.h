/* Writing files so that each appears whole or not at all. Missing folders are made. Each write and deletion
 * obeys app/files/access.h. */
#pragma once

#include <sys/file.h>

#include "base/error.h"
#include "base/text.h"

/* The path that stands for standard output. */
#define OUTPUT_STDOUT "-"

/* Who chose the name. */
enum output_name {
    /* The user. It replaces what is there, follows a link, and may be a device, a pipe or OUTPUT_STDOUT. */
    OUTPUT_TYPED,
    /* glshot, from the name of a scene, frame or test. The caller has seen that what is there may be replaced. A link
     * is not followed. */
    OUTPUT_DERIVED,
    /* The same for a golden, whose bytes are on the disk before it takes its name. */
    OUTPUT_GOLDEN,
    /* glshot, for a file that it also deletes unasked. The caller has seen its own mark on what is there. It may be
     * written again. */
    OUTPUT_OWNED,
};

/* A file on its way. The bytes go to a file with no name, which a killed process cannot leave behind, or, where the
 * file system has none such, to a hidden one. output_commit puts it in place. */
struct output {
    int fd;
    enum output_name naming;
    const char *path;      /* NULL unless it is open */
    const char *final;     /* NULL when writing straight to a stream */
    const char *temporary; /* the hidden name, if it has one */
    struct arena arena;
};

/* After success, end with output_commit or output_discard. The latter also takes one that is zeroed, or not open. */
bool output_open(struct output *output, const char *path, enum output_name naming, struct error *err);
bool output_write(struct output *output, const void *data, size_t size, struct error *err);
bool output_commit(struct output *output, struct error *err);
void output_discard(struct output *output);

/* Keeps a note as an extended attribute, if the file system has those. */
void output_attach_note(struct output *output, const char *key, const char *text);

/* Opens, writes and commits at once. Ctrl-C and SIGTERM wait until a file is in place. */
bool output_save(const char *path, enum output_name naming, const void *data, size_t size, struct error *err);

/* OUTPUT_STDOUT, or another name for where standard output goes, such as /dev/stdout. */
bool output_is_stdout(const char *path);

bool output_make_folder(const char *path, struct error *err);

/* Waits for LOCK_SH or LOCK_EX on a folder, until the descriptor is closed. Where there are no locks, it does not. */
int output_lock_folder(const char *path, int kind);

/* Deletes a file, and then each folder that this empties, up to but not including root. */
bool output_remove(const char *root, const char *name, struct error *err);

/* Writes all of the bytes to a descriptor. On failure, errno says why. */
bool output_write_fd(int fd, const void *data, size_t size);

/* The files that one piece of work reads, with their names and a digest of them all. */
#pragma once

#include "base/cache.h"
#include "base/files/file.h"
#include "base/files/reach.h"

/* A zeroed set is empty, and reads only built-in files. */
struct inputs {
    struct reach reach;     /* no other file is read, unless it has been permitted */
    struct cache *listings; /* optional: of folders, shared with other sets, in place of `own_listings` */
    struct strings paths;   /* every file named or looked for, even if it was missing */
    struct digest digest;   /* of the contents of those that were read, in that order */
    struct strings *trace;  /* optional: gets each path that is asked for, even if it was before */
    struct map files;
    struct cache own_listings; /* for the search for a model's files */
};

/* Reads a file once, and keeps it until inputs_finish. `place` is where it is named. NULL on failure. */
const struct buffer *inputs_read(struct inputs *inputs, const char *path, size_t limit, struct place place,
                                 struct error *err);

/* The same, as textfile_decode leaves it. */
const struct buffer *inputs_read_text(struct inputs *inputs, const char *path, size_t limit, struct place place,
                                      struct error *err);

/* As inputs_read, but into the caller's buffer, for a large file whose bytes are soon done with. */
bool inputs_load(struct inputs *inputs, const char *path, size_t limit, struct place place, struct buffer *out,
                 struct error *err);

/* Gives up to so many of a large regular file's first bytes. False for any other file, and for one that cannot be read:
 * inputs_load serves those, or says why not. */
bool inputs_peek(struct inputs *inputs, const char *path, size_t size, struct buffer *out);

/* Takes a file's digest, as inputs_load does, unless it is known. A large file is never held whole. */
bool inputs_hash(struct inputs *inputs, const char *path, struct error *err);

/* For a path that numbered_is_pattern: adds its files in order, and refuses a gap. They are noted, and so are the
 * numbers that would lengthen the run. */
bool inputs_list_numbered(struct inputs *inputs, const char *pattern, struct strings *paths, struct error *err);

/* Lets a file be read that is outside the set's reach, since what names it has a reach of its own. */
void inputs_permit(struct inputs *inputs, const char *path);

/* Lets bytes, such as a part of another file, be read under a path of their own, which is not listed. */
void inputs_provide(struct inputs *inputs, const char *path, const void *data, size_t size);

/* Drops all that is known of a file, and its permission. It stays among the paths. */
void inputs_forget(struct inputs *inputs, const char *path);

/* Of the file as it was last read. NULL if it has not been. */
const struct digest *inputs_digest(const struct inputs *inputs, const char *path);

/* Whether the path was read, provided or looked for, as opposed to only added to `paths`. */
bool inputs_know(const struct inputs *inputs, const char *path);

/* Lists a file that is not read. One that was looked for in vain counts, since the result would change if it came. */
void inputs_note(struct inputs *inputs, const char *path);

void inputs_finish(struct inputs *inputs);

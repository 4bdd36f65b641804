/* Waiting for files to change. It polls, which also works on network and container mounts, and across editors that
 * save by renaming.
 *
 * A round is watch_begin, the work, and watch_wait. The paths that count in it are those added in between. */
#pragma once

#include <time.h>

#include "base/digest.h"
#include "base/map.h"
#include "base/text.h"

/* A zeroed one is ready for watch_begin. */
struct watch {
    struct timespec start; /* of the round */
    size_t round;
    bool changed; /* some file has, since then */
    struct {
        struct watched **items;
        size_t count;
    } files;          /* of the round */
    struct map known; /* those of every round, by path */
};

/* Comes before any of the round's files is read. From here on, Ctrl-C is an interrupt. */
void watch_begin(struct watch *watch);

/* The path need not exist. */
void watch_add(struct watch *watch, const char *path);

/* Adds a folder and those under it, which change as files come and go; and the files there that have one of the
 * extensions. What is hidden, or more than so many levels down, is left out. */
void watch_add_folder(struct watch *watch, const char *path, int levels, const char *extensions);

/* Adds the path, and gives a digest of what it holds, or of its being missing. It is read only if it may have changed.
 * Clears `settled` if it has changed since the round began. */
struct digest watch_contents(struct watch *watch, const char *path, bool *settled);

/* Returns when a file has changed, appeared or gone and then come to rest, or on an interrupt. A change that was made
 * during the round counts too. */
void watch_wait(struct watch *watch);
void watch_finish(struct watch *watch);

/* Draws every item of many sources. Each source is a job of the runner, and each frame a subjob. */
#pragma once

#include "app/export/write/writer.h"

struct batch_progress {
    size_t sources, sources_done, sources_skipped;
    size_t frames, frames_done, frames_skipped; /* of the sources whose items are known */
    double under_way;                           /* in frames: what is done of slow ones that are not finished */
};

struct batch {
    const struct destination *destination;
    const struct source *sources;
    size_t count;
    struct strings *inputs; /* optional: gets every file that was read or looked for */

    void (*warn)(const struct warnings *warnings);
    void (*progress)(void *user, const struct batch_progress *progress);
    /* Once for each item, in order. */
    void (*report)(void *user, const struct writer *writer);
    void *user;
};

/* Goes on past failures. After an interrupt, the items that are unfinished are not reported. */
void batch_run(const struct batch *batch);

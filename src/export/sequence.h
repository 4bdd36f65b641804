/* Turntables and animations. */
#pragma once

#include "base/shard.h"
#include "export/export.h"
#include "export/timeline.h"

struct frame_range {
    bool given;
    size_t first, last;
};

struct sequence {
    const char *scene, *output; /* paths */
    struct motion motion;
    int columns; /* of a sheet; 0 for none */
    struct frame_range range;
    struct shard shard; /* of the range */
    bool resume;

    void (*warn)(void *user, const struct warnings *warnings);
    /* Called before the first frame, and after each. */
    void (*progress)(void *user, const struct sequence *sequence);
    void *user;

    /* Filled in. */
    size_t total, first, count; /* frames in the whole sequence, and this run's share */
    size_t drawn, skipped;
    struct size size;
};

/* After an interrupt, it fails with no error filled. */
bool sequence_export(struct sequence *sequence, const struct export_options *options, struct error *err);

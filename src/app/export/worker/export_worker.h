/* A batch's work in a worker process: surveys, and frames as the bytes of their files. */
#pragma once

#include "app/export/worker/prepare.h"

/* A source is a job, and each frame of each of its takes a subjob. */
static inline uint64_t frame_subjob(size_t take, size_t frame)
{
    return 1 + (uint64_t)take * TIMELINE_MAX_FRAMES + frame;
}

static inline size_t subjob_take(uint64_t subjob)
{
    return (size_t)((subjob - 1) / TIMELINE_MAX_FRAMES);
}

static inline size_t subjob_frame(uint64_t subjob)
{
    return (size_t)((subjob - 1) % TIMELINE_MAX_FRAMES);
}

/* A frame's info. Where each picture is a file, partial results come first, each with more of one channel's bytes.
 * Notes that its file cannot hold follow the struct, as packed keys and texts. For a sink, the frame is in the last
 * result's data. */
struct frame_report {
    enum channel channel;
    bool skipped;
    struct pinhole camera;
    double depth_scale; /* 0 unless depth is in 16 bits */
    char renderer[256];
};

/* The parent fills in the first three. */
struct drawer {
    const struct destination *destination;
    const struct source *sources;
    struct render_worker worker;
    const struct source *surveyed;
    struct survey survey;
    const struct take *judged; /* optional: one of the survey's, of which it is known whether every frame is blank */
    bool empty;
    struct image converted[CHANNEL_COUNT];
};

void drawer_list(struct drawer *drawer, size_t source, struct pool_result *result);
void drawer_draw(struct drawer *drawer, struct task task, struct pool_result *result);
void drawer_finish(struct drawer *drawer);

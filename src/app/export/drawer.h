/* A batch's work in a worker process: surveys, and frames as the bytes of their files. */
#pragma once

#include "app/export/survey.h"

enum { TICKET_SURVEY = (1 << 21) - 1 };

/* A pool's task. */
union ticket {
    size_t task;
    struct {
        size_t frame : 21; /* or TICKET_SURVEY */
        size_t take : 16;
        size_t source : 27;
    };
};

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

void drawer_run(struct drawer *drawer, union ticket ticket, struct pool_result *result);
void drawer_finish(struct drawer *drawer);

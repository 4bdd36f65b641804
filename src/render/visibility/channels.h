/* Runs a step with USE_CHANNELS, which writes to the frame without the driver. */
#pragma once

#include <pthread.h>

#include "render/visibility/shade.h"

struct channels_run {
    struct shade_request request;
    pthread_t thread;
    bool threaded;
};

/* With `threaded`, it goes on while the caller draws another step. If it succeeds, finish it. */
bool channels_start(struct channels_run *run, struct graph *graph, const struct graph_step *step, struct frame *frame,
                    bool threaded, struct error *err);
void channels_finish(struct channels_run *run);

/* In a worker: turns one frame, strip by strip, into the bytes of its files or its sink, and sends those on. */
#pragma once

#include "app/export/message.h"

/* A PNG is encoded strip by strip; other kinds need the whole image. */
struct channel_file {
    struct encode_options options;
    struct encoder *encoder;
    struct image whole;
};

/* Set the first four, and zero the rest. */
struct frame_files {
    const struct item *item;
    struct render_worker *worker;
    struct image *converted; /* scratch, for each channel */
    struct job_result *result;

    struct world_bounds bounds; /* the caller's to give, if the depth's scale is to come from this frame */
    struct size size;
    struct channel_file channels[CHANNEL_COUNT];
    struct frame_report report;
};

/* Settles the files' options and notes, once the worker has prepared the request. */
void frame_files_describe(struct frame_files *files, const struct request *request, size_t frame);

/* Whether an earlier run has written them all. */
bool frame_files_are_done(const struct frame_files *files, size_t frame);

/* For a request's `on_strip`, with the files as its `user`. It leaves out the last strip, which stays in the worker's
 * frame until all is checked, and then goes to frame_files_add. */
bool frame_files_on_strip(void *user, const struct frame *frame, struct error *err);
bool frame_files_add(struct frame_files *files, const struct frame *frame, struct error *err);
void frame_files_finish(struct frame_files *files);

/* The parent's side of one item: it puts the frames that workers send into files. */
#pragma once

#include "app/export/message.h"
#include "app/export/write/earlier.h"

/* Set the first three, and zero the rest. The item's error says how it went. */
struct writer {
    struct item *item;
    /* The batch's, which start zeroed. */
    struct map *claimed;  /* targets, where a source has several */
    struct map *listings; /* see earlier_find */

    size_t received;       /* frames, and groups of points */
    size_t drawn, skipped; /* frames */
    struct warnings warnings;
    struct frame_report last; /* of the last frame drawn */
    struct buffer printed;    /* of struct printed_pixel; in order once the item has ended */
    bool scale_varies;        /* the frames' depths have no one scale */

    struct earlier_files earlier; /* until the item first writes */
    struct map arriving;          /* by frame: an output for each channel, which workers are sending */
    struct sink sink;
    size_t group_count;    /* of points that are to be found; 0 if their files are there already */
    struct buffer *groups; /* until those are written */
};

/* Each of these does nothing more once the item has failed. */
void writer_start(struct writer *writer);
void writer_add_part(struct writer *writer, size_t frame, const struct job_result *part);

/* For a sink, frames must come in order. */
void writer_add_frame(struct writer *writer, size_t frame, const struct job_result *result);
void writer_add_points(struct writer *writer, size_t group, const struct job_result *result);
void writer_end(struct writer *writer);

/* Clears away whatever is unfinished. */
void writer_finish(struct writer *writer);

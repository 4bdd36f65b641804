/* What `render`, `turntable`, `animate` and `views` ask for.
 *
 * A batch has sources: the scenes and models named. A source has items, one for each shot and variant that is wanted.
 * An item has frames, of which a still has one, and a frame has a file for each channel, unless all go into one sink.
 */
#pragma once

#include "app/export/motion/timeline.h"
#include "app/export/options/dataset.h"
#include "app/export/print.h"
#include "app/jobs/render_worker.h"
#include "app/jobs/shard.h"

struct frame_range {
    bool given;
    size_t first, last;
};

struct export_options {
    struct render_worker_options worker;
    const char *shot; /* optional */
    struct view view; /* from flags */
    bool all_shots, all_variants;
    struct motion motion;

    const char *output; /* optional */
    struct encoding encoding;
    int columns; /* of a sheet; 0 for none */
    enum camera_format camera_format;
    struct print_places print;

    struct frame_range range;
    struct shard shard; /* of the sources or, for a single sequence, of its range */
    bool resume;
    bool overwrite; /* a name that glshot chose may replace a file that it did not write */
};

/* Outputs that hold all of an item's frames. */
#pragma once

#include "app/export/drawing/drawing.h"
#include "app/export/motion/vary.h"
#include "app/files/output.h"
#include "image/png/apng_write.h"
#include "image/png/write.h"

/* What the frames will be like. */
struct frames_desc {
    struct size size;
    bool opaque;
    uint8_t background[4];
    size_t count;
    double fps;
};

struct sink;

struct sink_kind {
    bool wants_pixels; /* RGBA rows in place of files */
    bool (*open)(struct sink *sink, struct warnings *warnings, struct error *err);
    bool (*add)(struct sink *sink, const struct buffer *data, struct error *err);
    /* Due after a successful open. Unless `keep`, it leaves err alone. The output is then the caller's to end. */
    void (*close)(struct sink *sink, bool keep, struct error *err);
    /* As notes_file_is_done. */
    bool (*is_done)(const char *path, const char *note, bool knows_omission);
};

struct sink {
    /* Set before opening. */
    const char *path;
    enum output_name naming;
    int columns;                     /* for a sheet */
    const struct variations *labels; /* optional: whose values go under a sheet's frames */
    const struct drawing *drawing;   /* optional: what is written on a sheet of the six views */
    size_t first;                    /* the number of the first frame */
    struct frames_desc frames;
    struct encode_options encoding;

    bool incomplete; /* set before closing */

    struct output output;
    struct buffer pending;
    size_t added, sent; /* frames; a video may leave some out */
    struct apng apng;
    struct encoder *encoder;
    struct image strip;
    int label_scale;
    bool label_names;
    int ffmpeg, ffmpeg_input, ffmpeg_log; /* a process, and two descriptors */
};

extern const struct sink_kind sink_stream, sink_apng, sink_sheet, sink_video;

#define VIDEO_EXTENSIONS ".mp4 .webm .gif .webp"

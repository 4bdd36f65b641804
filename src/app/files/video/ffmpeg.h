/* ffmpeg or ffprobe, reading one open file. No shell is involved, and the file's name is never an argument. */
#pragma once

#include <stdio.h>
#include <sys/types.h>

#include "image/movie/container.h"
#include "image/movie/movie.h"

struct video_file {
    int fd;
    const char *path; /* for messages */
    const struct container *container;
};

/* A zeroed one is not running. */
struct ffmpeg {
    pid_t pid;
    FILE *output; /* its standard output */
    FILE *side;   /* what it writes to pipe:3 */
    int log;
};

/* `before` is the program and its options for the input, and `after` its options for the output. Spaces part them. */
bool ffmpeg_start(struct ffmpeg *ffmpeg, const struct video_file *file, const char *before, const char *after,
                  struct error *err);

/* For one whose output has ended. Gives whether it did well, and what it printed. */
bool ffmpeg_wait(struct ffmpeg *ffmpeg, struct buffer *log);

/* Stops it, if it is running. */
void ffmpeg_finish(struct ffmpeg *ffmpeg);

/* Fails for a video that cannot be played, with the end of such a log. */
bool ffmpeg_refuse(const struct video_file *file, const char *reason, const struct buffer *log, struct error *err);

/* What a video holds, from its packets. Nothing is decoded for that. */
#pragma once

#include "app/files/video/ffmpeg.h"

struct video_frame {
    int64_t pts; /* in ticks */
    bool key;    /* decoding can start at it */
};

struct video {
    struct video_file file;
    struct video_frame *frames; /* in the order of showing */
    double tick;                /* seconds */
    bool counted;               /* its packets do not say when they are shown, so frames go by their order alone */
    bool vp8_alpha, vp9_alpha;
    const char *matrix; /* as the scale filter takes it */
};

/* Fills in the rest of a video that has its file, and the movie's size, count, times and caveat. The frames belong to
 * the movie's arena. */
bool probe_video(struct video *video, struct movie *movie, struct error *err);

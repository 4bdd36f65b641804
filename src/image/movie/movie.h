/* Images that follow each other in time, and loop: an animated file, numbered files or a video. A frame is decoded when
 * it is asked for, and depends on nothing that was asked before. */
#pragma once

#include "base/digest.h"
#include "base/files/inputs.h"
#include "image/photo/photo.h"

enum { MOVIE_MAX_FRAMES = 1000000 };

/* One place in a movie. It only moves forwards. */
struct movie_reader {
    void *state; /* the kind's; NULL at the start */
    size_t done; /* one more than the frame in `image`; 0 for none */
    struct image image;
};

struct movie;

/* Errors name the file. */
struct movie_kind {
    /* Brings the reader's image to a later frame. */
    bool (*advance)(struct movie *movie, struct movie_reader *reader, size_t frame, struct error *err);
    void (*free_state)(void *state);   /* if it has any */
    void (*free_source)(void *source); /* optional */
};

/* Set `path`, zero the rest, and give it to one of the openers below. movie_finish is due in any case. */
struct movie {
    const char *path;
    const struct movie_kind *kind;
    void *source; /* the kind's */
    struct size size;
    size_t count;
    double *starts;     /* of each frame and of the end, in seconds from 0; NULL if the frames have no times */
    const char *caveat; /* optional: how it differs from what a player shows */

    struct movie_reader readers[2]; /* feedback and the picture may be at different times */
    struct image *kept;             /* of a small one, each frame that has been read */
    struct arena arena;
};

/* Takes over the bytes of a GIF, an APNG or a WebP of several frames. */
bool movie_open_animation(struct movie *movie, struct buffer *file, enum photo_heed heed, struct error *err);

/* For a path that numbered_is_pattern. `digest` gets that of all the files. The inputs must outlive the movie. */
bool movie_open_numbered(struct movie *movie, struct inputs *inputs, enum photo_heed heed, struct digest *digest,
                         struct error *err);

/* Videos are decoded by another process, so that is the application's to supply. `container` is as container_of gives
 * it. `bytes` stand in for the file, unless they are NULL. */
struct container;
typedef bool movie_video_opener(struct movie *movie, const struct container *container, const struct buffer *bytes,
                                struct error *err);

/* For the openers. */
bool movie_check_count(const struct movie *movie, struct error *err);

/* For times that a file has rounded to ticks of so many seconds: if all are within a tick of whole frames at this rate,
 * they become exactly those. */
void movie_unround(struct movie *movie, double rate, double tick);

/* In seconds. With `fps` above 0, that is the rate of its frames; one with no times needs it. */
double movie_duration(const struct movie *movie, double fps);

/* The frame that shows at any time. */
size_t movie_frame_at(const struct movie *movie, double time, double fps);

/* How far into a loop of this duration a time is. */
double movie_loop_time(double time, double duration);

/* The image lasts until another frame is read. NULL on failure. */
const struct image *movie_read(struct movie *movie, size_t frame, struct error *err);

void movie_finish(struct movie *movie);

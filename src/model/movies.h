/* Which of a scene's bitmaps play, and what they show at a time. */
#pragma once

#include "image/movie/movie.h"
#include "model/texture.h"

/* A zeroed set is empty and ready, and plays no videos. */
struct movies {
    movie_video_opener *open_video; /* optional */
    struct cache found;
};

/* For one of a texture's bitmaps. Gives NULL for a still, and for a file that cannot be read. A movie lasts until
 * movies_trim. */
bool movies_find(struct movies *movies, struct inputs *inputs, const struct texture *texture,
                 const struct bitmap *bitmap, struct movie **out, struct error *err);

/* A texture at one time. */
struct playhead {
    double time, fps;    /* the scene's */
    double duration;     /* of its longest movie, in seconds; 0 if it has none */
    struct digest shown; /* stands for the frames that it shows */
    const char *caveat;  /* optional: a movie's */
};

/* Fills in the rest of a playhead that has its time and fps. Nothing is decoded for that. */
bool movies_locate(struct movies *movies, struct inputs *inputs, const struct texture *texture, struct playhead *head,
                   struct error *err);

/* A copy of a texture in which each movie is the pixels of one frame. They last until another is read, and their
 * digest stands for the whole movie. NULL on failure. */
struct texture *movies_show(struct movies *movies, struct inputs *inputs, const struct texture *texture,
                            const struct playhead *head, struct arena *arena, struct error *err);

/* Closes movies, but for those used since the last call and a few more. */
void movies_trim(struct movies *movies);
void movies_finish(struct movies *movies);

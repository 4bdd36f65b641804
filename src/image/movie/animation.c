/* A movie in one image file. Each frame is drawn over the last, so reading goes through them all. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "image/decode.h"
#include "image/movie/movie.h"
#include "image/photo/metadata.h"

struct source {
    struct buffer file;
    struct metadata metadata;
    enum photo_heed heed;
};

static bool advance(struct movie *movie, struct movie_reader *reader, size_t frame, struct error *err)
{
    const struct source *source = movie->source;
    if (!reader->state)
        animation_open(reader->state = memory_zeroed(1, sizeof(struct animation)), &source->file);
    struct animation *animation = reader->state;
    while (animation->done <= frame)
        if (!animation_next(animation, movie->path, err))
            return false;
    const struct image *canvas = &animation->canvas;
    if (!image_allocate(&reader->image, canvas->width, canvas->height, canvas->format, err))
        return false;
    memcpy(reader->image.data, canvas->data, image_bytes(canvas));
    reader->image.opaque = canvas->opaque;
    return photo_apply(&source->metadata, source->heed, &reader->image, err);
}

static void free_state(void *state)
{
    animation_finish(state);
    free(state);
}

static void free_source(void *user)
{
    struct source *source = user;
    buffer_finish(&source->file);
    buffer_finish(&source->metadata.profile);
}

bool movie_open_animation(struct movie *movie, struct buffer *file, enum photo_heed heed, struct error *err)
{
    static const struct movie_kind kind = {advance, free_state, free_source};
    struct source *source = movie->source = arena_zeroed(&movie->arena, 1, sizeof *source);
    *source = (struct source){*file, .heed = heed};
    *file = (struct buffer){0};
    metadata_read(&source->file, &source->metadata);
    const struct codec *codec = codec_of(&source->file);
    movie->kind = &kind;
    movie->count = codec->count_frames(&source->file);
    if (!movie_check_count(movie, err))
        return false;
    double *starts = movie->starts = arena_zeroed(&movie->arena, movie->count + 1, sizeof *starts);
    if (!codec->read_delays(&source->file, starts + 1, movie->count)) {
        codec_damaged(codec->name, "its frames are cut short or invalid", err);
        return error_relocate(err, IN_FILE(movie->path));
    }
    long double sum = 0; /* a million additions must not reach a frame's boundary */
    for (size_t i = 1; i <= movie->count; i++)
        starts[i] = (double)(sum += starts[i]);
    if (codec == &codec_webp) /* in whole milliseconds, 30 frames a second are 33, 34 and 33 */
        movie_unround(movie, round((double)movie->count / starts[movie->count]), 0.001);
    return movie_read(movie, 0, err) != NULL;
}

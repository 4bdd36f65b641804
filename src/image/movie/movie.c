#include "image/movie/movie.h"

#include <math.h>
#include <stdlib.h>

/* In seconds. A time such as k / fps may be rounded to just before the start of the frame that it means. */
#define SLACK 1e-6

/* A short loop is then decoded once, and not each time round. */
#define KEPT_BYTES (8 * MEBIBYTE)

bool movie_check_count(const struct movie *movie, struct error *err)
{
    if (movie->count <= MOVIE_MAX_FRAMES)
        return true;
    error_at(err, IN_FILE(movie->path), "it has more frames than the limit of %d", MOVIE_MAX_FRAMES);
    return error_hint(err, "cut out the part that is needed");
}

static bool is_near_frame(double time, double rate, double tick)
{
    return fabs(time - round(time * rate) / rate) < tick - SLACK;
}

void movie_unround(struct movie *movie, double rate, double tick)
{
    double *starts = movie->starts;
    if (!(rate > 0 && rate * tick < 0.5))
        return;
    for (size_t i = 0; i < movie->count; i++)
        if (!is_near_frame(starts[i], rate, tick))
            return;
    /* The end is the sum of two rounded numbers. */
    size_t count = movie->count + is_near_frame(starts[movie->count], rate, 2 * tick);
    double least_end = (round(starts[movie->count - 1] * rate) + 1) / rate;
    for (size_t i = 0; i < count; i++)
        starts[i] = round(starts[i] * rate) / rate;
    if (starts[movie->count] <= starts[movie->count - 1])
        starts[movie->count] = least_end;
}

double movie_duration(const struct movie *movie, double fps)
{
    return fps > 0 ? (double)movie->count / fps : movie->starts[movie->count];
}

double movie_loop_time(double time, double duration)
{
    return fmax(time - duration * floor((time + SLACK) / duration), 0);
}

size_t movie_frame_at(const struct movie *movie, double time, double fps)
{
    double within = movie_loop_time(time, movie_duration(movie, fps)) + SLACK;
    size_t first = 0;
    for (size_t end = movie->count; end - first > 1;) {
        size_t middle = (first + end) / 2;
        if ((fps > 0 ? (double)middle / fps : movie->starts[middle]) <= within)
            first = middle;
        else
            end = middle;
    }
    return first;
}

static void rewind_reader(const struct movie *movie, struct movie_reader *reader)
{
    if (reader->state)
        movie->kind->free_state(reader->state);
    reader->state = NULL;
    reader->done = 0;
}

/* The nearest one that has not passed the frame. The second is started only for a short step back, and not for a loop.
 */
static struct movie_reader *choose_reader(struct movie *movie, size_t frame)
{
    struct movie_reader *readers = movie->readers;
    struct movie_reader *ahead = &readers[readers[1].done > readers[0].done], *behind = &readers[ahead == readers];
    if (ahead->done <= frame + 1)
        return ahead;
    if (behind->done ? behind->done <= frame + 1 : ahead->done - frame <= frame)
        return behind;
    rewind_reader(movie, ahead);
    return ahead;
}

static const struct image *keep(struct movie *movie, size_t frame, const struct image *image)
{
    if ((image_bytes(image) + sizeof *image) * movie->count > KEPT_BYTES)
        return image;
    if (!movie->kept)
        movie->kept = arena_zeroed(&movie->arena, movie->count, sizeof *movie->kept);
    movie->kept[frame] = *image;
    movie->kept[frame].data = arena_copy(&movie->arena, image->data, image_bytes(image), 1);
    return &movie->kept[frame];
}

const struct image *movie_read(struct movie *movie, size_t frame, struct error *err)
{
    if (movie->kept && movie->kept[frame].data)
        return &movie->kept[frame];
    struct movie_reader *reader = choose_reader(movie, frame);
    if (reader->done != frame + 1 && !movie->kind->advance(movie, reader, frame, err)) {
        rewind_reader(movie, reader);
        return NULL;
    }
    reader->done = frame + 1;
    movie->size = (struct size){reader->image.width, reader->image.height};
    return keep(movie, frame, &reader->image);
}

void movie_finish(struct movie *movie)
{
    for (size_t i = 0; i < COUNT_OF(movie->readers); i++) {
        rewind_reader(movie, &movie->readers[i]);
        image_finish(&movie->readers[i].image);
    }
    if (movie->source && movie->kind->free_source)
        movie->kind->free_source(movie->source);
    arena_finish(&movie->arena);
}

#include "model/movies.h"

#include <math.h>
#include <stdlib.h>

#include "base/files/numbered.h"
#include "base/files/path.h"
#include "image/decode.h"
#include "image/movie/container.h"

/* A still has one too, so that it is not read for each frame. */
struct found {
    struct movie movie; /* it has no kind for a still */
    struct digest digest;
};

static void destroy(void *found)
{
    movie_finish(&((struct found *)found)->movie);
    free(found);
}

/* A file that plays at two rates is read in two places. */
static struct digest key_of(const struct inputs *inputs, const struct bitmap *bitmap, double fps)
{
    const struct digest *stored = bitmap->data ? &bitmap->digest : inputs_digest(inputs, bitmap->path);
    struct digest key = digest_add_text(stored ? *stored : (struct digest){0}, bitmap->path);
    return digest_add(key, (double[]){bitmap->heed, fps}, 2 * sizeof(double));
}

static bool open_video(const struct movies *movies, struct movie *movie, const struct container *container,
                       const struct buffer *bytes, struct error *err)
{
    if (movies->open_video)
        return movies->open_video(movie, container, bytes, err);
    error_at(err, IN_FILE(movie->path), "a video needs ffmpeg, and the library starts no other program");
    return error_hint(err, "use the glshot command; or save the frames, as with `ffmpeg -i VIDEO f%%04d.png`, and name "
                           "those by that pattern");
}

static bool refuse_false_video(const char *path, struct error *err)
{
    error_at(err, IN_FILE(path), "this is no MP4, MOV, WebM, Matroska, AVI, Ogg, FLV, WMV or MPEG video");
    return error_hint(err, "name a file that holds the frames itself, since a playlist is not followed");
}

/* `file` is all of it if `is_whole`, and otherwise its first bytes. */
static bool open_file(const struct movies *movies, struct inputs *inputs, const struct bitmap *bitmap,
                      struct buffer *file, bool is_whole, struct movie *movie, struct error *err)
{
    const struct container *container = container_of(file);
    if (container)
        return (is_whole || inputs_hash(inputs, bitmap->path, err)) &&
               open_video(movies, movie, container, is_whole ? file : NULL, err);
    const struct codec *codec = codec_of(file);
    if (codec == &codec_stb && file->size && path_has_extension(movie->path, VIDEO_EXTENSIONS " " PLAYLIST_EXTENSIONS))
        return refuse_false_video(movie->path, err);
    if (!codec->read_delays)
        return true;
    if (!is_whole && !inputs_load(inputs, bitmap->path, IMAGE_MAX_FILE_SIZE, NOWHERE, file, err))
        return false;
    return !image_plays(file) || movie_open_animation(movie, file, bitmap->heed, err);
}

static bool open_movie(const struct movies *movies, struct inputs *inputs, const struct bitmap *bitmap,
                       struct found *found, struct error *err)
{
    struct movie *movie = &found->movie;
    movie->path = arena_strdup(&movie->arena, bitmap->path ? bitmap->path : "");
    if (!bitmap->data && numbered_is_pattern(bitmap->path))
        return movie_open_numbered(movie, inputs, bitmap->heed, &found->digest, err);
    /* Nothing may note a missing file as looked for, since the scene would then count as whole without it. */
    if (!bitmap->data && !file_exists(bitmap->path) && !inputs_know(inputs, bitmap->path))
        return true;
    struct buffer file = {0}, embedded = {(char *)bitmap->data, bitmap->size};
    if (bitmap->data && !container_of(&embedded) && !image_plays(&embedded))
        return true;
    if (bitmap->data)
        buffer_append(&file, embedded.data, embedded.size);
    bool is_whole = bitmap->data || !inputs_peek(inputs, bitmap->path, CONTAINER_HEAD_SIZE, &file);
    struct error found_again_when_decoded;
    bool is_read = bitmap->data || !is_whole ||
                   inputs_load(inputs, bitmap->path, IMAGE_MAX_FILE_SIZE, NOWHERE, &file, &found_again_when_decoded);
    bool ok = !is_read || open_file(movies, inputs, bitmap, &file, is_whole, movie, err);
    buffer_finish(&file);
    return ok;
}

static const struct found *find(struct movies *movies, struct inputs *inputs, const struct texture *texture,
                                const struct bitmap *bitmap, struct error *err)
{
    static const struct found still;
    if (bitmap->pixels.data || !(bitmap->path || bitmap->data)) /* a pass has neither */
        return &still;
    struct found *found = cache_get(&movies->found, key_of(inputs, bitmap, texture->fps));
    if (found)
        return found;
    found = memory_zeroed(1, sizeof *found);
    if (!open_movie(movies, inputs, bitmap, found, err)) {
        destroy(found);
        error_relocate(err, texture->place);
        return NULL;
    }
    struct digest key = key_of(inputs, bitmap, texture->fps); /* it has been read by now */
    found->digest = digest_add(found->digest, &key, sizeof key);
    bool was_read = found->movie.kind || bitmap->data || inputs_digest(inputs, bitmap->path);
    const struct found *known = was_read ? cache_get(&movies->found, key) : &still;
    if (known)
        destroy(found);
    return known ? known : cache_put(&movies->found, key, found, 1, destroy);
}

bool movies_find(struct movies *movies, struct inputs *inputs, const struct texture *texture,
                 const struct bitmap *bitmap, struct movie **out, struct error *err)
{
    const struct found *found = find(movies, inputs, texture, bitmap, err);
    *out = found && found->movie.kind ? (struct movie *)&found->movie : NULL;
    return found != NULL;
}

static double rate_of(const struct movie *movie, const struct texture *texture, const struct playhead *head)
{
    return texture->fps || movie->starts ? texture->fps : head->fps;
}

bool movies_locate(struct movies *movies, struct inputs *inputs, const struct texture *texture, struct playhead *head,
                   struct error *err)
{
    *head = (struct playhead){head->time, head->fps};
    for (size_t i = 0; i < texture->bitmap_count; i++) {
        const struct found *found = find(movies, inputs, texture, &texture->bitmaps[i], err);
        if (!found)
            return false;
        const struct movie *movie = &found->movie;
        if (!movie->kind)
            continue;
        double rate = rate_of(movie, texture, head);
        size_t frame = movie_frame_at(movie, head->time, rate);
        head->duration = fmax(head->duration, movie_duration(movie, rate));
        head->shown = digest_add(digest_add(head->shown, &found->digest, sizeof found->digest), &frame, sizeof frame);
        head->caveat = movie->caveat ? movie->caveat : head->caveat;
    }
    return true;
}

struct texture *movies_show(struct movies *movies, struct inputs *inputs, const struct texture *texture,
                            const struct playhead *head, struct arena *arena, struct error *err)
{
    struct texture *shown = ARENA_CLONE(arena, *texture);
    struct bitmap *bitmaps = arena_copy(arena, texture->bitmaps, texture->bitmap_count, sizeof *bitmaps);
    shown->bitmaps = bitmaps;
    for (struct bitmap *bitmap = bitmaps; bitmap < bitmaps + texture->bitmap_count; bitmap++) {
        const struct found *found = find(movies, inputs, texture, bitmap, err);
        if (!found)
            return NULL;
        struct movie *movie = (struct movie *)&found->movie;
        if (!movie->kind)
            continue;
        const struct image *image =
            movie_read(movie, movie_frame_at(movie, head->time, rate_of(movie, texture, head)), err);
        if (!image) {
            error_relocate(err, texture->place);
            return NULL;
        }
        *bitmap = (struct bitmap){*image, .path = bitmap->path,
                                  .digest = digest_add(found->digest, &image->format, sizeof image->format)};
    }
    return shown;
}

void movies_trim(struct movies *movies)
{
    enum { SPARE_MOVIES = 2 }; /* each may hold a process */
    cache_trim(&movies->found, SPARE_MOVIES);
}

void movies_finish(struct movies *movies)
{
    cache_finish(&movies->found);
}

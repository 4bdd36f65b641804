/* A movie with a numbered file for each frame. */
#include "image/decode.h"
#include "image/movie/movie.h"

struct source {
    struct inputs *inputs;
    struct strings paths;
    struct digest *digests;
    enum photo_heed heed;
};

static bool check_size(const char *path, struct size size, const char *first, struct size wanted, struct error *err)
{
    if (size_equal(size, wanted))
        return true;
    error_at(err, IN_FILE(path), "this frame is %dx%d, but %s is %dx%d", size.width, size.height, first, wanted.width,
             wanted.height);
    return error_hint(err, "give all the frames one size");
}

static bool advance(struct movie *movie, struct movie_reader *reader, size_t frame, struct error *err)
{
    const struct source *source = movie->source;
    const char *path = source->paths.items[frame];
    struct buffer file = {0};
    bool ok = inputs_load(source->inputs, path, IMAGE_MAX_FILE_SIZE, NOWHERE, &file, err);
    if (ok && !digest_equal(*inputs_digest(source->inputs, path), source->digests[frame])) {
        error_at(err, IN_FILE(path), "the image changed while it was being read");
        ok = error_hint(err, "run again once all the frames are written");
    } else if (ok && stack_of(&file).count > 1) {
        error_at(err, IN_FILE(path), "it holds %d faces or layers, and a frame is one image", stack_of(&file).count);
        ok = error_hint(err, "save each frame as a 2D texture");
    }
    ok = ok && photo_decode(path, &file, source->heed, &reader->image, err);
    buffer_finish(&file);
    struct size size = {reader->image.width, reader->image.height};
    return ok && (!movie->size.width || check_size(path, size, *source->paths.items, movie->size, err));
}

static void free_source(void *source)
{
    strings_finish(&((struct source *)source)->paths);
}

/* What a header tells is refused now, and not after hours of drawing. Only decoding tells which way up a photo is. */
static bool is_suspect(const struct buffer *file, struct size size)
{
    struct image shape;
    if (image_read_header(file, &shape))
        return !size_equal(size, (struct size){shape.width, shape.height});
    const struct codec *codec = codec_of(file);
    return !file->size || (codec->is_whole && !codec->is_whole(file));
}

bool movie_open_numbered(struct movie *movie, struct inputs *inputs, enum photo_heed heed, struct digest *digest,
                         struct error *err)
{
    static const struct movie_kind kind = {advance, .free_source = free_source};
    struct source *source = movie->source = arena_zeroed(&movie->arena, 1, sizeof *source);
    *source = (struct source){inputs, .heed = heed};
    movie->kind = &kind;
    bool ok = inputs_list_numbered(inputs, movie->path, &source->paths, err);
    movie->count = source->paths.count;
    ok = ok && movie_check_count(movie, err);
    source->digests = arena_zeroed(&movie->arena, movie->count, sizeof *source->digests);
    struct buffer file = {0};
    for (size_t i = 0; ok && i < movie->count; i++) {
        if (!(ok = inputs_load(inputs, source->paths.items[i], IMAGE_MAX_FILE_SIZE, NOWHERE, &file, err)))
            break;
        source->digests[i] = *inputs_digest(inputs, source->paths.items[i]);
        ok = (i && !is_suspect(&file, movie->size)) || movie_read(movie, i, err);
    }
    *digest = digest_of(source->digests, movie->count * sizeof *source->digests);
    buffer_finish(&file);
    return ok;
}

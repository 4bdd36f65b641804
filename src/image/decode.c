#include "image/decode.h"

#include <errno.h>

static void drop_state(struct animation *animation)
{
    if (animation->state)
        animation->codec->free_state(animation->state);
    animation->state = NULL;
}

static size_t count_frames(const struct codec *codec, const struct buffer *file)
{
    return codec->count_frames ? codec->count_frames(file) : 0;
}

bool image_plays(const struct buffer *file)
{
    const struct codec *codec = codec_of(file);
    return codec->read_delays && codec->count_frames(file) > 1;
}

void animation_open(struct animation *animation, const struct buffer *file)
{
    drop_state(animation);
    *animation = (struct animation){.codec = codec_of(file), .file = file, .canvas = animation->canvas};
    size_t count = count_frames(animation->codec, file);
    animation->moves = count > 0;
    animation->count = count ? count : 1;
}

bool animation_next(struct animation *animation, const char *name, struct error *err)
{
    const struct codec *codec = animation->codec;
    errno = 0;
    bool ok =
        animation->moves ? codec->next_frame(animation, err) : codec->decode(animation->file, &animation->canvas, err);
    animation->done++;
    if (ok)
        return true;
    if (errno == ENOMEM && err->kind != ERROR_MACHINE) /* the libraries report that as they do damage */
        error_machine(err, ERROR_OUT_OF_MEMORY " while decoding it");
    image_finish(&animation->canvas);
    return error_relocate(err, IN_FILE(name));
}

void animation_finish(struct animation *animation)
{
    drop_state(animation);
    image_finish(&animation->canvas);
}

bool image_decode(const char *name, const void *data, size_t size, struct image *out, struct error *err)
{
    struct buffer file = {(char *)data, size, size};
    struct animation animation = {.canvas = *out};
    animation_open(&animation, &file);
    bool ok = animation_next(&animation, name, err);
    drop_state(&animation);
    *out = animation.canvas;
    return ok;
}

bool image_read_header(const struct buffer *file, struct image *shape)
{
    const struct codec *codec = codec_of(file);
    return codec->read_header && codec->read_header(file, shape) && codec->is_whole(file) &&
           !count_frames(codec, file) && image_check_size(shape->width, shape->height, &(struct error){0});
}

bool image_pour(const struct image *image, const struct row_sink *sink, struct error *err)
{
    if (image->format != IMAGE_8_BIT || !size_equal(sink->size, (struct size){image->width, image->height}))
        return error_at(err, NOWHERE, "the image changed while it was being read");
    for (int y = 0; y < image->height; y++)
        sink->take(sink->user, y, image_at(image, 0, y));
    return true;
}

bool image_decode_rows(const char *name, const struct buffer *file, const struct row_sink *sink, struct error *err)
{
    const struct codec *codec = codec_of(file);
    struct image image = {0};
    bool ok = (codec->decode_rows && !count_frames(codec, file) && codec->decode_rows(file, &image, sink)) ||
              (image_decode(name, file->data, file->size, &image, err) && image_pour(&image, sink, err));
    image_finish(&image);
    return ok;
}

bool image_decode_still(const char *name, const struct buffer *file, struct image *out, struct error *err)
{
    if (!image_decode(name, file->data, file->size, out, err))
        return false;
    size_t count = count_frames(codec_of(file), file);
    if (count <= 1)
        return true;
    image_finish(out);
    return error_at(err, IN_FILE(name), "this is %s of %zu %s, where one picture is needed",
                    codec_of(file)->read_stack ? "a texture" : "an animation", count,
                    codec_of(file)->read_stack ? "images" : "frames");
}

char *image_find_note(struct arena *arena, const struct buffer *file, const char *key)
{
    const struct codec *codec = codec_of(file);
    return codec->find_note ? codec->find_note(arena, file, key) : NULL;
}

char *image_read_note(struct arena *arena, const char *path, const char *key)
{
    struct buffer file = {0};
    struct error ignored;
    char *text = file_read(path, IMAGE_MAX_FILE_SIZE, &file, &ignored) ? image_find_note(arena, &file, key) : NULL;
    buffer_finish(&file);
    return text;
}

const char *image_left_unread(const struct buffer *file)
{
    const struct codec *codec = codec_of(file);
    return codec->left_unread ? codec->left_unread(file) : NULL;
}

bool image_file_is_whole(const struct buffer *file)
{
    const struct codec *codec = codec_of(file);
    struct image image = {0};
    struct error ignored;
    bool whole = codec->is_whole ? codec->is_whole(file) : image_decode("", file->data, file->size, &image, &ignored);
    image_finish(&image);
    return whole;
}

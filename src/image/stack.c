#include "image/stack.h"

#include <math.h>
#include <stdlib.h>

#include "base/graphics/drawing.h"
#include "image/codec.h"

struct stack stack_of(const struct buffer *file)
{
    const struct codec *codec = codec_of(file);
    struct stack stack = {0};
    return codec->read_stack && codec->read_stack(file, &stack, &(struct error){0}) ? stack : (struct stack){0};
}

/* The first `count` images of a level; with 0, all of them. */
static bool decode_some(const struct buffer *file, int level, int count, struct image *out, struct error *err)
{
    const struct codec *codec = codec_of(file);
    struct stack stack = {0};
    if (!codec->read_stack(file, &stack, err))
        return false;
    struct size size = stack_size_at(&stack, level);
    count = count ? count : stack_count_at(&stack, level);
    for (int i = 0; i < count; i++) {
        if (!image_allocate(&out[i], size.width, size.height, stack.shape.format, err))
            return false;
        out[i].opaque = stack.shape.opaque;
    }
    return codec->decode_level(file, level, out, count, err);
}

bool stack_decode(const char *name, const struct buffer *file, int level, struct image *out, struct error *err)
{
    return decode_some(file, level, 0, out, err) || error_relocate(err, IN_FILE(name));
}

bool stack_set_sizes(struct stack *stack, int64_t width, int64_t height, int64_t count, int64_t levels,
                     struct error *err)
{
    if (!image_check_size(width, height, err))
        return false;
    if (count < 1 || count > STACK_MAX_IMAGES || width * height * count > IMAGE_MAX_PIXELS)
        return error_at(err, NOWHERE, "%lld images of %dx%d are past the limit of %d images and %d megapixels",
                        (long long)count, (int)width, (int)height, STACK_MAX_IMAGES, IMAGE_MAX_PIXELS / 1000000);
    if (stack->cube && (width != height || count % CUBE_FACES || stack->volume))
        return codec_damaged("cube map", "it does not have six square faces", err);
    int most = ilogb(fmax(fmax((double)width, (double)height), stack->volume ? (double)count : 1)) + 1;
    if (levels < 1 || levels > most)
        return codec_damaged("mipmapped", "it has more levels than its size allows", err);
    stack->shape.width = (int)width;
    stack->shape.height = (int)height;
    stack->count = (int)count;
    stack->levels = (int)levels;
    return true;
}

bool stack_decode_first(const struct buffer *file, struct image *out, struct error *err)
{
    return decode_some(file, 0, 1, out, err);
}

bool stack_read_header(const struct buffer *file, struct image *shape)
{
    *shape = stack_of(file).shape;
    return shape->width > 0;
}

bool stack_is_whole(const struct buffer *file)
{
    return stack_of(file).count > 0;
}

const char *stack_left_unread(const struct buffer *file)
{
    return stack_of(file).levels > 1 ? "smaller mip levels" : NULL;
}

size_t stack_count_frames(const struct buffer *file)
{
    int count = stack_of(file).count;
    return count > 1 ? (size_t)count : 0;
}

struct frames {
    size_t count;
    struct image images[];
};

/* Most callers want only the first. The others are decoded together, since they may be compressed as one. */
bool stack_next_frame(struct animation *animation, struct error *err)
{
    if (!animation->done)
        return stack_decode_first(animation->file, &animation->canvas, err);
    struct frames *frames = animation->state;
    if (!frames) {
        frames = animation->state = memory_zeroed(1, sizeof *frames + animation->count * sizeof *frames->images);
        frames->count = animation->count;
        if (!decode_some(animation->file, 0, 0, frames->images, err))
            return false;
    }
    image_finish(&animation->canvas);
    animation->canvas = frames->images[animation->done];
    frames->images[animation->done] = (struct image){0};
    return true;
}

void stack_free_state(void *state)
{
    struct frames *frames = state;
    for (size_t i = 0; i < frames->count; i++)
        image_finish(&frames->images[i]);
    free(frames);
}

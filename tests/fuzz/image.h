#pragma once

#include "fuzz.h"
#include "image/decode.h"
#include "image/photo/photo.h"

/* A few bytes may ask for a gigabyte, which would take most of the time. Decoders must survive being refused it. */
const char *__asan_default_options(void); // NOLINT(bugprone-reserved-identifier)
const char *__asan_default_options(void)  // NOLINT(bugprone-reserved-identifier,misc-definitions-in-headers)
{
    return "allocator_may_return_null=1:max_allocation_size_mb=32";
}

/* Reads all that an input of this kind holds. What its header says must be what decoding gives. */
static inline int fuzz_image(const struct codec *codec, const uint8_t *data, size_t size)
{
    struct buffer file = {(char *)data, size};
    struct image image = {0}, shape;
    struct animation animation = {0};
    struct arena arena = {0};
    struct error err = {0};
    if (codec_of(&file) != codec)
        return 0;
    bool ok = photo_decode("a", &file, PHOTO_ALL | PHOTO_NORMALS, &image, &err);
    if (!ok && !*err.message)
        abort();
    if (ok && image_read_header(&file, &shape) && image_bytes(&shape) != image_bytes(&image))
        abort();
    animation_open(&animation, &file);
    if (image_plays(&file) && animation.count <= size)
        codec->read_delays(&file, arena_zeroed(&arena, animation.count, sizeof(double)), animation.count);
    while (animation.moves && animation.done < animation.count && animation_next(&animation, "a", &err))
        continue;
    image_left_unread(&file);
    struct stack stack = stack_of(&file);
    for (int level = 1; level < stack.levels; level++) {
        struct image *images = arena_zeroed(&arena, (size_t)stack.count, sizeof *images);
        stack_decode("a", &file, level, images, &err);
        for (int i = 0; i < stack.count; i++)
            image_finish(&images[i]);
    }
    animation_finish(&animation);
    image_finish(&image);
    arena_finish(&arena);
    return 0;
}

/* Every level of a KTX2 file. */
#include "fuzz.h"
#include "image/decode.h"
#include "image/photo/photo.h"

enum { MOST_TEXELS = 1 << 18 }; /* a few bytes may rightly stand for many more */

static void decode_level(const struct buffer *file, const struct stack *stack, int level)
{
    struct error err = {0};
    struct image *images = memory_zeroed((size_t)stack->count, sizeof *images);
    bool ok = stack_decode("a.ktx2", file, level, images, &err);
    if (!ok && !*err.message)
        abort();
    for (int i = 0; i < stack_count_at(stack, level); i++) {
        if (ok && images[i].format == IMAGE_8_BIT && (images[i].opaque || stack->shape.opaque) &&
            !image_is_opaque(&images[i], (struct rect){0, 0, images[i].width, images[i].height}))
            abort();
        image_finish(&images[i]);
    }
    free(images);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct buffer file = {(char *)data, size, size};
    struct stack stack = stack_of(&file);
    if (codec_of(&file) != &codec_ktx2 || image_area(&stack.shape) * (size_t)stack.count > MOST_TEXELS)
        return 0;
    struct image first = {0};
    photo_decode("a.ktx2", &file, size % 2 ? PHOTO_NORMALS : PHOTO_ALL | PHOTO_TRANSFER, &first, &(struct error){0});
    image_finish(&first);
    for (int level = 0; level < stack.levels; level++)
        decode_level(&file, &stack, level);
    return 0;
}

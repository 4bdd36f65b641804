/* Whatever the fast PNG reader takes, libpng must give the same pixels for. */
#include <string.h>

#include "fuzz.h"
#include "image/decode.h"
#include "image/photo/photo.h"
#include "image/png/chunk.h"
#include "image/png/read.h"

enum { LARGEST_SIDE = 512 };

/* The same chunks with their checksums right, since few changes would get past those. Sides are kept small. */
static void repair(const uint8_t *data, size_t size, struct buffer *out)
{
    buffer_append(out, PNG_SIGNATURE_BYTES, PNG_SIGNATURE_SIZE);
    for (size_t at = PNG_SIGNATURE_SIZE; at + 12 <= size;) {
        size_t length = (size_t)data[at + 2] << 8 | data[at + 3];
        length = length < size - at - 12 ? length : size - at - 12;
        size_t start = chunk_begin(out, (const char *)data + at + 4);
        buffer_append(out, data + at + 8, length);
        for (size_t i = 0; memcmp(data + at + 4, "IHDR", 4) == 0 && i < 8 && i < length; i++)
            ((uint8_t *)out->data)[start + 8 + i] &= (uint8_t)((LARGEST_SIDE - 1) >> (24 - i % 4 * 8));
        chunk_end(out, start);
        at += 12 + length;
    }
}

static bool are_equal(const struct image *a, const struct image *b)
{
    return a->opaque == b->opaque && image_bytes(a) == image_bytes(b) && memcmp(a->data, b->data, image_bytes(a)) == 0;
}

/* zlib refuses a Huffman code with unused words, and a wrong window size. ISA-L reads on, and the stream's checksum
 * then vouches for the pixels. */
static bool is_only_stricter(const char *message)
{
    return text_ends_with(message, " set") || strstr(message, "window size") || strstr(message, "too far back");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct buffer file = {0};
    struct image fast = {0}, slow = {0};
    struct animation animation = {0};
    struct error err;
    repair(data, size, &file);
    if (fast_png_decode(&file, &fast, NULL) &&
        !(libpng_decode(&file, &slow, &err) ? are_equal(&fast, &slow) : is_only_stricter(err.message)))
        abort();
    photo_decode("a.png", &file, PHOTO_ALL, &slow, &err);
    animation_open(&animation, &file);
    while (animation.moves && animation.done < animation.count && animation_next(&animation, "a.png", &err))
        continue;
    animation_finish(&animation);
    image_finish(&fast);
    image_finish(&slow);
    buffer_finish(&file);
    return 0;
}

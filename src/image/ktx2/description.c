#include "image/ktx2/description.h"

#include <string.h>

/* The descriptor's total size, and then its basic block. */
struct basic_block {
    uint32_t total_size, type;
    uint16_t version, size;
    uint8_t model, primaries, transfer, flags, dimensions[4], plane_bytes[8];
};

enum { SAMPLE_SIZE = 16, CHANNEL_AT = 3, CHANNEL_MASK = 15, FLAG_ALPHA_PREMULTIPLIED = 1 };

struct value {
    const char *text; /* it may lack its NUL */
    size_t length;
};

static struct value find_value(const uint8_t *keys, size_t size, const char *key)
{
    size_t key_size = strlen(key) + 1;
    uint32_t length;
    for (size_t at = 0; at + sizeof length <= size; at += ((size_t)length + 3) / 4 * 4) {
        memcpy(&length, keys + at, sizeof length);
        at += sizeof length;
        if (length > size - at)
            break;
        const char *pair = (const char *)keys + at;
        if (length >= key_size && memcmp(pair, key, key_size) == 0)
            return (struct value){pair + key_size, strnlen(pair + key_size, length - key_size)};
    }
    return (struct value){"", 0};
}

static bool mentions(struct value value, const char *word)
{
    return memmem(value.text, value.length, word, strlen(word)) != NULL;
}

static void read_keys(const uint8_t *keys, size_t size, struct ktx2_description *out)
{
    struct value swizzle = find_value(keys, size, "KTXswizzle"), orientation = find_value(keys, size, "KTXorientation");
    if (swizzle.length == 4)
        memcpy(out->swizzle, swizzle.text, 4);
    if (strspn(out->swizzle, "rgba01") != 4)
        *out->swizzle = '\0';
    if (orientation.length < sizeof out->orientation)
        memcpy(out->orientation, orientation.text, orientation.length);
    struct value options = find_value(keys, size, "KTXwriterScParams");
    out->normal_mode = mentions(options, "--normal-mode") || mentions(options, "--normal_mode");
}

bool ktx2_describe(const uint8_t *descriptor, size_t descriptor_size, const uint8_t *keys, size_t keys_size,
                   struct ktx2_description *out)
{
    struct basic_block block;
    if (descriptor_size < sizeof block)
        return false;
    memcpy(&block, descriptor, sizeof block);
    *out =
        (struct ktx2_description){block.model, block.primaries, block.transfer, block.flags & FLAG_ALPHA_PREMULTIPLIED};
    size_t end = sizeof block.total_size + block.size;
    for (size_t at = sizeof block;
         out->sample_count < 2 && at + SAMPLE_SIZE <= end && at + SAMPLE_SIZE <= descriptor_size; at += SAMPLE_SIZE)
        out->channels[out->sample_count++] = descriptor[at + CHANNEL_AT] & CHANNEL_MASK;
    read_keys(keys, keys_size, out);
    return true;
}

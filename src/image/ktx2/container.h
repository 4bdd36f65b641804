/* A KTX2 file's parts, as its header, its data format descriptor and its keys and values give them. */
#pragma once

#include "image/ktx2/meaning.h"

/* Some of the file's bytes. */
struct ktx2_bytes {
    const uint8_t *data;
    size_t size;
};

enum ktx2_scheme { KTX2_PLAIN, KTX2_BASIS_LZ, KTX2_ZSTD, KTX2_ZLIB };

struct ktx2 {
    const struct buffer *file;
    struct stack stack;
    struct ktx2_format format;
    enum ktx2_scheme scheme;
    struct ktx2_bytes levels[STACK_MAX_LEVELS], global_data;
    struct ktx2_meaning meaning;
};

/* Refuses what is damaged, or cannot be decoded. But for BasisLZ, each level holds or inflates to ktx2_level_size. */
bool ktx2_open(const struct buffer *file, struct ktx2 *ktx, struct error *err);

/* In bytes, with no supercompression. */
size_t ktx2_level_size(const struct ktx2 *ktx, int level);

/* `at` points into the file. */
void ktx2_fill_damage(const struct ktx2 *ktx, const void *at, const char *reason, struct error *err);
#define ktx2_damaged(...) (ktx2_fill_damage(__VA_ARGS__), error_failed())

/* False if they do not lie within `whole`. */
static inline bool ktx2_part(struct ktx2_bytes whole, uint64_t offset, uint64_t size, struct ktx2_bytes *out)
{
    if (offset > whole.size || size > whole.size - offset)
        return false;
    *out = (struct ktx2_bytes){whole.data + offset, (size_t)size};
    return true;
}

/* Uncompressed pixels whose channels are fields of bits, in little-endian order. */
#pragma once

#include "image/image.h"

enum packed_kind {
    PACKED_UNSIGNED,        /* levels, which give 8 bits, or 16 if one has more than 8 */
    PACKED_SIGNED,          /* levels, which give floats from -1 to 1 */
    PACKED_FLOAT,           /* of 32 or 16 bits, or of 11 or 10 with no sign */
    PACKED_SHARED_EXPONENT, /* mantissas of 9 bits, under an exponent at bit 27 */
};

/* Of up to 32 bits. With none, a colour is 0 and alpha is full. */
struct packed_field {
    uint8_t first_bit, bits;
};

struct packed {
    size_t bytes;                /* of a pixel */
    struct packed_field rgba[4]; /* grey has one field three times */
    enum packed_kind kind;
};

/* Unsigned levels, from a header's masks. False if one has a gap, or lies outside the pixel. */
bool packed_from_masks(struct packed *out, size_t bytes, const uint32_t rgba[4]);

enum image_format packed_format(const struct packed *packed);

/* Writes `count` pixels in that format. */
void packed_decode(const struct packed *packed, const void *from, size_t count, void *to);

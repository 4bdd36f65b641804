/* Textures that are compressed in ASTC's 2D blocks, as the Khronos Data Format Specification describes them. */
#pragma once

#include "image/image.h"

struct astc_format {
    struct size footprint; /* from 4x4 to 12x12 */
    bool srgb;
    bool hdr; /* it gives floats, and otherwise 8 bits */
};

/* The bytes that an image takes. */
size_t astc_size(const struct astc_format *format, struct size size);

/* `data` has astc_size bytes, of any value: an illegal block is magenta. `out` has its size and format. */
void astc_decode(const struct astc_format *format, const uint8_t *data, struct image *out);

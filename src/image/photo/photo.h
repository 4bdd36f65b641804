/* Image files as a viewer shows them. image/decode.h gives their values as stored. */
#pragma once

#include "base/buffer.h"
#include "image/image.h"

enum photo_heed {
    PHOTO_ORIENTATION = 1, /* turns it upright, by its EXIF tag */
    PHOTO_PROFILE = 2,     /* converts it from its ICC profile to sRGB */
    PHOTO_ALL = PHOTO_ORIENTATION | PHOTO_PROFILE,
};

/* As image_decode, which it equals if `heed` is 0. A tag or profile that is damaged, or is meant for another kind of
 * pixel, is passed over, as viewers do. On failure, out is empty. */
bool photo_decode(const char *name, const struct buffer *file, enum photo_heed heed, struct image *out,
                  struct error *err);

/* What a JPEG, PNG, WebP, BMP or TIFF file says about how its pixels are to be shown. */
#pragma once

#include "base/buffer.h"

struct metadata {
    size_t orientation;    /* EXIF's number, as the file has it; 0 for none */
    struct buffer profile; /* ICC; the caller finishes it */
};

/* `out` is zeroed. What is absent or damaged stays so. */
void metadata_read(const struct buffer *file, struct metadata *out);

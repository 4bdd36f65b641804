/* The tuned way to read the commonest PNG files, in a third of libpng's time. */
#pragma once

#include "base/buffer.h"
#include "image/codec.h"

/* Reads a flawless 8-bit RGB or RGBA file that is not interlaced. For any other, it returns false, and libpng is to
 * read the file or say what is wrong with it. `sink` is optional: see codec_make_room. */
bool fast_png_decode(const struct buffer *file, struct image *out, const struct row_sink *sink);

/* Pixels to PNG. The same pixels and options give the same bytes. */
#pragma once

#include "base/buffer.h"
#include "image/image.h"

enum compression {
    COMPRESSION_FAST,  /* vectorised Paeth filter and ISA-L */
    COMPRESSION_SMALL, /* libpng's defaults */
};

struct note {
    const char *key, *text;
};

struct encode_options {
    enum compression compression;
    struct note notes[4]; /* text chunks; one with NULL text is left out */
};

/* Appends a whole file to out. */
void image_encode(const struct image *image, const struct encode_options *options, struct buffer *out);

/* Encodes a picture a strip at a time. It appends to `out`, which the caller may empty between calls. */
struct encoder;

/* Only the size and `opaque` of `shape` are read. */
struct encoder *encoder_create(const struct image *shape, const struct encode_options *options, struct buffer *out);

/* Takes the next rows, at the picture's width. The last row completes the file. */
void encoder_add(struct encoder *encoder, const struct image *strip);
void encoder_destroy(struct encoder *encoder);

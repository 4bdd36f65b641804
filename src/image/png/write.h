/* Encodes a PNG a strip at a time. It appends to `out`, which the caller may empty between calls. */
#pragma once

#include "image/codec.h"

struct encoder;

/* `shape` needs no pixels. Its format is of 8 or 16 bits. */
struct encoder *encoder_create(const struct image *shape, const struct encode_options *options, struct buffer *out);

/* Takes the next rows, at the image's width and in its format. The last row completes the file. */
void encoder_add(struct encoder *encoder, const struct image *strip);
void encoder_destroy(struct encoder *encoder);

/* What the JPEG codec offers besides its row of functions. */
#pragma once

#include "image/codec.h"

struct jpeg_segment {
    int marker;
    const char *data;
    size_t size;
};

/* Steps through the whole segments before the first scan, from a zeroed one. */
bool codec_jpeg_next_segment(const struct buffer *file, struct jpeg_segment *segment);

/* Gives C, M, Y and K in place of RGBA, with 255 for no ink. False if the file holds other pixels, or is damaged. */
bool codec_jpeg_decode_inks(const struct buffer *file, struct image *out);

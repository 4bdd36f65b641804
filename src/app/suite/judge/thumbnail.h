/* The small picture that a report has of each test. */
#pragma once

#include "image/codec.h"

/* Appends a JPEG file, with the options' notes. */
bool thumbnail_encode(const struct image *image, const struct encode_options *notes, struct buffer *out,
                      struct error *err);

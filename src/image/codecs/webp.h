/* What the WebP codec offers besides its row of functions. */
#pragma once

#include "image/codec.h"

/* Steps to the next whole chunk of a type. `at` starts as 0, and is left at the chunk's contents. */
bool codec_webp_next_chunk(const struct buffer *file, const char *type, size_t *at, size_t *size);

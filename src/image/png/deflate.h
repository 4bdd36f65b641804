/* Deflate by ISA-L, with the same bytes for the same input. */
#pragma once

#include <isa-l/igzip_lib.h>
#include <stdbool.h>

#include "base/buffer.h"
#include "base/memory.h"

/* What follows some input: more of it, another stream's blocks, or nothing. */
enum deflate_end { DEFLATE_CONTINUE, DEFLATE_FLUSH, DEFLATE_FINISH };

/* The stream is zeroed. With `zlib`, it gets that format's header and checksum. */
void deflate_begin(struct isal_zstream *stream, bool zlib, struct arena *arena);
void deflate_append(struct isal_zstream *stream, uint8_t *data, size_t size, enum deflate_end end, struct buffer *out);

/* Encodes an APNG of apng_write.h again, a frame at a time. */
#pragma once

#include "image/codec.h"

/* Appends the same frames at the same rate, with these notes and this compression. `name` is for messages. */
bool apng_recode(const char *name, const struct buffer *file, const struct encode_options *options, struct buffer *out,
                 struct error *err);

/* PNG files to pixels. */
#pragma once

#include "image/codec.h"

/* Any still, through libpng. */
bool libpng_decode(const struct buffer *file, struct image *out, struct error *err);

/* The tuned way, in a third of libpng's time. It reads a flawless 8-bit RGB or RGBA file that is not interlaced, and
 * returns false for any other. `sink` is optional: see codec_make_room. */
bool fast_png_decode(const struct buffer *file, struct image *out, const struct row_sink *sink);

/* The tuned way where it can, and otherwise libpng, which also says what is wrong. */
bool still_png_decode(const struct buffer *file, struct image *out, struct error *err);

/* The frames of an APNG, as they are shown. These serve the members of a codec. */
size_t apng_count_frames(const struct buffer *file);
bool apng_read_delays(const struct buffer *file, double *seconds, size_t count);
bool apng_next_frame(struct animation *animation, struct error *err);
void apng_free_state(void *state);

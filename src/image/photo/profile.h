/* From an ICC profile's colours to sRGB, through Little CMS. These fail only if that library cannot be opened. */
#pragma once

#include "base/buffer.h"
#include "image/image.h"

/* Converts an RGB or grey image of 8 or 16 bits in place, and keeps its alpha. Not a bit changes if the profile is
 * empty, damaged, meant for other pixels, or sRGB already; nor of floats, which are linear light. */
bool profile_convert(const struct buffer *icc, struct image *image, struct error *err);

bool profile_is_for_inks(const struct buffer *icc);

/* The same for 8-bit CMYK in which 255 is no ink. If the profile is usable, the image becomes opaque RGBA. */
bool profile_convert_inks(const struct buffer *icc, struct image *image, bool *converted, struct error *err);

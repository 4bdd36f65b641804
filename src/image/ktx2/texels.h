/* A KTX2 file's plain texels. */
#pragma once

#include "image/ktx2/formats.h"

/* `out` has its size and ktx2_decoded_format. A channel that the format lacks is 0, or for alpha, full. */
void ktx2_unpack_texels(const struct ktx2_format *format, const uint8_t *data, struct image *out);

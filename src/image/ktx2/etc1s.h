/* ETC1S images, under BasisLZ. */
#pragma once

#include "image/ktx2/container.h"

/* As a codec's decode_level. An image's second slice, if it has one, becomes its alpha. */
bool etc1s_decode_level(const struct ktx2 *ktx, int level, struct image *images, int count, struct error *err);

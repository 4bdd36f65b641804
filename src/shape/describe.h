/* A difference in words. */
#pragma once

#include "shape/difference.h"

/* Lines with no verdict in front, and no final newline. The first can stand alone. */
void difference_describe(const struct difference *difference, struct buffer *out);

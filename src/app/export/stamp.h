/* The mark on a file of cameras or points, which has no room for notes. It stands in a comment near the start, and
 * holds a checksum, so a file that anyone has edited is no longer glshot's. */
#pragma once

#include <stdbool.h>

#include "base/buffer.h"

#define STAMP_PREFIX "glshot checksum "
#define STAMP_BLANK STAMP_PREFIX "0000000000000000"

/* Fills in the STAMP_BLANK of a finished file. */
void stamp_seal(struct buffer *text);

/* What follows the stamp, or NULL if there is none or it does not hold. */
const char *stamp_check(const struct buffer *text);

/* Of a file with no stamp, it reads only the start. */
bool stamp_holds_for_file(const char *path);

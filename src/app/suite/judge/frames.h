/* What the page needs beyond a test's PNG files: every frame, and the real values of 16 bits and floats.
 *
 * It is JSON. `pictures` lists each as one PNG file in base64, or for floats as two, with the high and the low 16 bits.
 * Each of `frames` has its `level` and `frame`, indices into those for `expected`, `actual` and `diff`, their `sizes`,
 * `regions`, a `state` of same, changed or differs, and the `step` between the pixels that were kept. `worst` is the
 * index of the one that the PNG files show, and `range` a struct range. */
#pragma once

#include "compare/pair.h"

/* Whether the PNG files alone would leave something out. */
bool frames_are_needed(const struct pair *pair);

/* Appends it, on one line. Frames are shrunk where they would pass a limit on its size. */
bool frames_encode(const struct pair *pair, struct buffer *out, struct error *err);

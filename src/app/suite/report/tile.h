/* A test's pictures, small and opaque, for the overview. */
#pragma once

#include "app/suite/report/result.h"

/* Draws the expected and the actual picture at one scale, to fit a square of that side, with a box round what changed.
 * One that cannot be read stays empty. Returns true if they show only a part, since the change would not be seen. */
bool tile_draw_pair(const char *folder, const struct test_result *result, int side, struct image tiles[2]);

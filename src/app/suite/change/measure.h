/* How a picture changed, in the few figures by which tests are grouped. */
#pragma once

#include "app/suite/report/result.h"
#include "compare/compare.h"

/* Gives the result its `change`. If the picture changed as a whole and some part of it changed otherwise too, returns a
 * MARK_FAULT or MARK_SAME for each pixel, to show that part. The caller frees them. Otherwise it returns NULL. */
uint8_t *change_measure(const struct comparison *comparison, const struct image pictures[2],
                        struct test_result *result);

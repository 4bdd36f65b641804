/* The inner loops of PNG encoding and decoding. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The bytes before each row given to filter_paeth, which must be zero. */
enum { FILTER_MARGIN = 8 };

void filter_drop_alpha(uint8_t *restrict rgb, const uint8_t *restrict rgba, size_t width);

/* `size` is the row's length and `step` a pixel's, both in bytes. */
void filter_paeth(uint8_t *restrict out, const uint8_t *restrict row, const uint8_t *restrict above, size_t size,
                  size_t step);

/* Turns a filtered row, which starts with its filter's number, into RGBA. `above` is RGBA too. `step` is 3 or 4, and
 * one byte past the row must be readable. */
void filter_undo(uint8_t *restrict rgba, const uint8_t *restrict above, const uint8_t *restrict row, size_t width,
                 size_t step);

/* The same for two rows that follow each other, in about the time of one. Does nothing unless both have the Paeth
 * filter, and returns whether they do. */
bool filter_undo_two(uint8_t *upper, uint8_t *lower, const uint8_t *above, const uint8_t *rows, size_t width,
                     size_t step);

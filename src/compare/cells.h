/* A picture is cut into cells, and a place is a cell with the eight around it: room for a glyph, wherever it lies. */
#pragma once

#include "compare/checks.h"

enum {
    CELL = 8,              /* pixels along a side */
    CELL_FULL_LEVELS = 48, /* a change that is plain to see; grey text weighs as much as black */
};

/* How many cells it takes to cover that many pixels. */
static inline int cells_covering(int pixels)
{
    return (pixels + CELL - 1) / CELL;
}

/* The pixels of a cell and of those up to `reach` cells from it. */
struct rect cells_pixels(const struct image *image, int column, int row, int reach);

/* How far a pixel differs past rounding, ties included. Zero outside the picture. */
uint8_t cells_excess_at(const struct image pair[2], int x, int y);

/* Marks as faults the pixels of a place that differ by more than rounding. */
void cells_mark_place(const struct image pair[2], int column, int row, uint8_t *marks);

/* Points `drift` at the pixel of a place that differs most, if any differs by more than rounding. */
void cells_point_at_change(const struct image pair[2], int column, int row, struct drift *drift);

/* Drift touches a whole picture. Two pictures that are the same to the bit but for a few places have changed there,
 * even if each of those places could pass for drift. */
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/system/vector.h"
#include "compare/cells.h"

/* What each trace of drift elsewhere adds to a place's allowance. Among many traces, a cluster may be chance. */
#define TRACE_SHARE 0.75

enum {
    FULL_WEIGHT = 4 * CELL_FULL_LEVELS,
    ALLOWED_WEIGHT = 160, /* less than a pixel of full weight, but more than two ties side by side */
    TRACE_WEIGHT = 250,   /* a place that weighs less than this is a trace of drift */
    ROUNDED_PER_TRACE = 10,
    ROUNDED_MOST = 80, /* pixels; a soft-edged change rounds many of its own */
    FEW_CELLS = 18,    /* three glyphs */
};

struct cell {
    bool differs;
    uint16_t weight, tie_weight; /* the second is part of the first */
};

struct grid {
    const struct image *pair;
    const uint8_t *deltas;
    uint8_t *marks;
    int columns, rows;
    struct cell *cells;
    uint8_t *flags;       /* one for each column of pixels, padded to whole cells */
    int differing;        /* cells */
    int rounded, changed; /* pixels that differ by no more than rounding, and by more */
};

static struct cell *cell_at(const struct grid *grid, int column, int row)
{
    return grid->cells + (size_t)row * (size_t)grid->columns + column;
}

/* Whether any flag in this column of cells was set. Clears them for the next row of cells. */
static bool take_flags(const struct grid *grid, int column)
{
    uint64_t flags;
    _Static_assert(sizeof flags == CELL, "a cell's flags are read at once");
    memcpy(&flags, grid->flags + (size_t)column * CELL, CELL);
    memset(grid->flags + (size_t)column * CELL, 0, CELL);
    return flags != 0;
}

VECTORISED static void flag_differences(const uint8_t *restrict marks, size_t width, uint8_t *restrict flags)
{
    for (size_t x = 0; x < width; x++)
        flags[x] |= (marks[x] == MARK_TOLERATED) | (marks[x] == MARK_FAULT);
}

/* Gives up, and returns false, once more cells differ than it takes to go round the picture's border. */
static bool find_differing_cells(struct grid *grid)
{
    size_t width = (size_t)grid->pair->width;
    for (int row = 0; row < grid->rows; row++) {
        for (int y = row * CELL; y < MIN((row + 1) * CELL, grid->pair->height); y++)
            flag_differences(grid->marks + (size_t)y * width, width, grid->flags);
        for (int column = 0; column < grid->columns; column++)
            grid->differing += cell_at(grid, column, row)->differs = take_flags(grid, column);
        if (grid->differing > 2 * (grid->columns + grid->rows))
            return false;
    }
    return true;
}

/* Only a step between two unchanged pixels counts, so one image speaks for both, and ignored areas make no edges. */
VECTORISED static void flag_edges(const uint8_t *restrict pixels, const uint8_t *restrict marks, size_t count,
                                  size_t step, uint8_t *restrict flags)
{
    for (size_t x = 0; x < count; x++)
        flags[x] |= (pixel_delta(pixels + x * 4, pixels + (x + step) * 4) >= PIXEL_EDGE_CONTRAST) &
                    (marks[x] == MARK_SAME) & (marks[x + step] == MARK_SAME);
}

/* A flat backdrop is the same on any driver, and so is no evidence. Edges that stayed as they were are. */
static bool most_edges_stayed(const struct grid *grid)
{
    const struct image *image = grid->pair;
    size_t width = (size_t)image->width;
    /* A few cells need no such evidence, unless they are much of a small picture. One glyph may straddle four. */
    int few = MAX(grid->columns * grid->rows / 4, (size_t)grid->changed <= image_area(image) / 4 ? 4 : 0);
    int wanted = (grid->differing - MIN(few, FEW_CELLS)) * 3 / 2;
    for (int row = 0; row < grid->rows && wanted > 0; row++) {
        for (int y = row * CELL; y < MIN((row + 1) * CELL, image->height); y++) {
            const uint8_t *marks = grid->marks + (size_t)y * width;
            flag_edges(image_at(image, 0, y), marks, width - 1, 1, grid->flags);
            if (y + 1 < image->height)
                flag_edges(image_at(image, 0, y), marks, width, width, grid->flags);
        }
        for (int column = 0; column < grid->columns; column++)
            wanted -= take_flags(grid, column) && !cell_at(grid, column, row)->differs;
    }
    return wanted <= 0;
}

/* Drivers flip pixels one by one, or corner to corner along a diagonal. A stroke or a moved edge changes them side by
 * side, so `beside`, the largest excess among the four neighbours, adds weight. */
static int weight_of(int excess, int beside, bool tie)
{
    int levels = MIN(excess, CELL_FULL_LEVELS);
    if (tie)
        return (beside ? 3 : 1) * levels / 2;
    return MIN(MAX(excess, 4 * MIN(levels, beside)), FULL_WEIGHT);
}

/* A driver chooses a mip level for four pixels at once. The shape check judges how far such a block may be off. */
static bool in_lone_quad(const struct image pair[2], int x, int y)
{
    int left = x - (cells_excess_at(pair, x - 1, y) > 0), top = y - (cells_excess_at(pair, x, y - 1) > 0);
    for (int row = -1; row <= 2; row++)
        for (int column = -1; column <= 2; column++)
            if ((cells_excess_at(pair, left + column, top + row) > 0) !=
                (row >= 0 && row < 2 && column >= 0 && column < 2))
                return false;
    return true;
}

static void weigh_cell(struct grid *grid, int column, int row)
{
    const struct image *pair = grid->pair;
    struct cell *cell = cell_at(grid, column, row);
    struct rect area = cells_pixels(pair, column, row, 0);
    for (int y = area.y; y < area.y + area.height; y++) {
        for (int x = area.x; x < area.x + area.width; x++) {
            size_t at = (size_t)y * (size_t)pair->width + (size_t)x;
            if (grid->marks[at] == MARK_SAME || grid->marks[at] == MARK_IGNORED)
                continue;
            int excess = cells_excess_at(pair, x, y);
            *(excess ? &grid->changed : &grid->rounded) += 1;
            if (!excess)
                continue;
            int left = cells_excess_at(pair, x - 1, y), right = cells_excess_at(pair, x + 1, y);
            int above = cells_excess_at(pair, x, y - 1), below = cells_excess_at(pair, x, y + 1);
            bool tie = grid->deltas[at] == 0;
            int weight = weight_of(excess, MAX(MAX(left, right), MAX(above, below)), tie);
            if (!tie && in_lone_quad(pair, x, y))
                weight = weight_of(excess, 0, false) / 4;
            cell->weight = (uint16_t)(cell->weight + weight);
            cell->tie_weight = (uint16_t)(cell->tie_weight + (tie ? weight : 0));
        }
    }
}

static int weigh_place(const struct grid *grid, int column, int row, bool only_ties)
{
    struct rect place =
        rect_intersect((struct rect){0, 0, grid->columns, grid->rows}, (struct rect){column - 1, row - 1, 3, 3});
    int weight = 0;
    for (int y = place.y; y < place.y + place.height; y++)
        for (int x = place.x; x < place.x + place.width; x++)
            weight += only_ties ? cell_at(grid, x, y)->tie_weight : cell_at(grid, x, y)->weight;
    return weight;
}

/* Traces of drift away from the place in question: cells that differ only slightly, and pixels that rounded otherwise.
 */
static double count_traces(const struct grid *grid, struct rect place)
{
    double traces = (double)MIN(MAX(grid->rounded - grid->changed, 0), ROUNDED_MOST) / ROUNDED_PER_TRACE;
    for (int row = 0; row < grid->rows; row++)
        for (int column = 0; column < grid->columns; column++)
            traces += cell_at(grid, column, row)->differs && (abs(column - place.x) > 2 || abs(row - place.y) > 2) &&
                      weigh_place(grid, column, row, false) < TRACE_WEIGHT;
    return traces;
}

/* Weight grows with area. Its root grows with width, and so keeps step with the other checks under a leniency. */
static double score_of(int weight, double allowed)
{
    return sqrt(weight / allowed);
}

static struct drift judge_places(struct grid *grid, double limit)
{
    for (int row = 0; row < grid->rows; row++)
        for (int column = 0; column < grid->columns; column++)
            if (cell_at(grid, column, row)->differs)
                weigh_cell(grid, column, row);
    /* Where the one thing that is drawn differs all round, other samples may be the cause, but they make no ties. */
    bool only_ties = !most_edges_stayed(grid);
    struct rect worst = {0};
    int most = 0;
    for (int row = 0; row < grid->rows; row++) {
        for (int column = 0; column < grid->columns; column++) {
            int weight = cell_at(grid, column, row)->differs ? weigh_place(grid, column, row, only_ties) : 0;
            if (weight > most) {
                most = weight;
                worst = (struct rect){column, row, 1, 1};
            }
        }
    }
    double allowed = ALLOWED_WEIGHT * (1 + TRACE_SHARE * count_traces(grid, worst));
    struct drift drift = {.score = score_of(most, allowed), .check = DRIFT_PLACE};
    cells_point_at_change(grid->pair, worst.x, worst.y, &drift);
    for (int row = 0; row < grid->rows && drift.score > limit; row++)
        for (int column = 0; column < grid->columns; column++)
            if (cell_at(grid, column, row)->differs &&
                score_of(weigh_place(grid, column, row, only_ties), allowed) > limit)
                cells_mark_place(grid->pair, column, row, grid->marks);
    return drift;
}

struct drift place_measure(const struct image pair[2], const uint8_t *deltas, uint8_t *marks, double limit)
{
    struct grid grid = {
        .pair = pair,
        .deltas = deltas,
        .marks = marks,
        .columns = cells_covering(pair->width),
        .rows = cells_covering(pair->height),
    };
    grid.cells = memory_zeroed((size_t)grid.columns * (size_t)grid.rows, sizeof *grid.cells);
    grid.flags = memory_zeroed((size_t)grid.columns, CELL);
    struct drift drift =
        find_differing_cells(&grid) ? judge_places(&grid, limit) : (struct drift){.check = DRIFT_PLACE};
    free(grid.flags);
    free(grid.cells);
    return drift;
}

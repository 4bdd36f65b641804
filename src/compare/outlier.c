/* Drift recurs: whatever a driver does to one place, it does to others. A place that changed far more than any other
 * stands out, even in a picture that drifted all over. */
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/system/vector.h"
#include "compare/cells.h"

enum {
    CHANCE_WEIGHT = 200, /* a little over four full pixels: a 2x2 block from another mip level may occur just once */
    REACH = 4,           /* cells; places this near the heaviest may be part of the same change */
};

struct grid {
    int columns, rows;
    bool *differs;     /* for each cell */
    uint16_t *weights; /* for each cell, and then for the place around it */
};

/* A pixel counts only as far as a neighbour changed too, since drivers flip pixels one by one. */
static inline uint8_t weight_of(uint8_t delta, uint8_t left, uint8_t right, uint8_t above, uint8_t below)
{
    uint8_t across = MAX(left, right), down = MAX(above, below), beside = MAX(across, down);
    uint8_t excess = pixel_excess(MIN(delta, beside));
    return MIN(excess, CELL_FULL_LEVELS);
}

/* Adds a row's weights to `sums` and its deltas' bits to `flags`, by column of pixels. */
VECTORISED static void weigh_row(const uint8_t *above, const uint8_t *row, const uint8_t *below, size_t width,
                                 uint16_t *restrict sums, uint8_t *restrict flags)
{
    size_t last = width - 1;
    for (size_t x = 0; x < width; x++)
        flags[x] |= row[x];
    for (size_t x = 1; x < last; x++)
        sums[x] = (uint16_t)(sums[x] + weight_of(row[x], row[x - 1], row[x + 1], above[x], below[x]));
    if (last == 0)
        return;
    sums[0] = (uint16_t)(sums[0] + weight_of(row[0], 0, row[1], above[0], below[0]));
    sums[last] = (uint16_t)(sums[last] + weight_of(row[last], row[last - 1], 0, above[last], below[last]));
}

static void weigh_cells(const struct image *image, const uint8_t *deltas, struct grid *grid)
{
    size_t width = (size_t)image->width, padded = (size_t)grid->columns * CELL, cell = 0;
    uint16_t *sums = memory_resize(NULL, padded, sizeof *sums);
    uint8_t *flags = memory_resize(NULL, padded, 1);
    for (int top = 0; top < image->height; top += CELL) {
        memset(sums, 0, padded * sizeof *sums);
        memset(flags, 0, padded);
        for (int y = top; y < MIN(top + CELL, image->height); y++)
            weigh_row(deltas + (size_t)pixel_mirror(y - 1, image->height) * width, deltas + (size_t)y * width,
                      deltas + (size_t)pixel_mirror(y + 1, image->height) * width, width, sums, flags);
        for (size_t left = 0; left < padded; left += CELL, cell++) {
            uint16_t weight = 0;
            for (size_t x = 0; x < CELL; x++)
                weight = (uint16_t)(weight + sums[left + x]);
            grid->weights[cell] = weight;
            grid->differs[cell] = memcmp(flags + left, (uint8_t[CELL]){0}, CELL) != 0;
        }
    }
    free(flags);
    free(sums);
}

/* Adds to each of `count` values, `step` apart, the one before it and the one after. */
static void add_neighbours(uint16_t *values, size_t count, size_t step)
{
    _Static_assert(9 * CELL * CELL * CELL_FULL_LEVELS <= UINT16_MAX, "a place's weight fits");
    uint16_t before = 0;
    for (size_t i = 0; i < count; i++, values += step) {
        uint16_t own = *values;
        *values = (uint16_t)(before + own + (i + 1 < count ? values[step] : 0));
        before = own;
    }
}

/* The root keeps step with the other checks under a leniency, as in the place check. */
static double score_of(int weight, int rival)
{
    return sqrt((double)MAX(weight - rival, 0) / (CHANCE_WEIGHT + rival));
}

/* The highest value less the lowest in the 3x3 block, in the channel where that is most. */
static int contrast_at(const struct image *image, int x, int y)
{
    struct pixel_range range = pixel_range(image, x, y);
    return pixel_delta(range.low, range.high);
}

/* Along an edge at 45 degrees, one sample of four lies at the same distance in every pixel, so a driver that snaps a
 * vertex otherwise flips it in all of them. */
static bool is_one_sample_apart(const struct image pair[2], const uint8_t *deltas, int column, int row)
{
    enum { SAMPLES = 4 };
    struct rect place = cells_pixels(pair, column, row, 1);
    for (int y = place.y; y < place.y + place.height; y++) {
        for (int x = place.x; x < place.x + place.width; x++) {
            int excess = pixel_excess(deltas[(size_t)y * (size_t)pair->width + (size_t)x]);
            if (excess && SAMPLES * excess > MAX(contrast_at(&pair[0], x, y), contrast_at(&pair[1], x, y)))
                return false;
        }
    }
    return true;
}

static struct drift judge_places(const struct image pair[2], const uint8_t *deltas, const struct grid *grid,
                                 uint8_t *marks, double limit)
{
    int count = grid->columns * grid->rows, heaviest = 0;
    for (int cell = 0; cell < count; cell++)
        heaviest = grid->weights[cell] > grid->weights[heaviest] ? cell : heaviest;
    int x = heaviest % grid->columns, y = heaviest / grid->columns, rival = 0, differing[2] = {0};
    for (int row = 0, cell = 0; row < grid->rows; row++) {
        for (int column = 0; column < grid->columns; column++, cell++) {
            bool far = abs(column - x) > REACH || abs(row - y) > REACH;
            differing[far] += grid->differs[cell];
            rival = far ? MAX(rival, grid->weights[cell]) : rival;
        }
    }
    struct drift drift = {.check = DRIFT_OUTLIER};
    /* If most of what differs is here, this may be the only thing that is drawn. The place check judges that. */
    if (differing[true] <= differing[false] || is_one_sample_apart(pair, deltas, x, y))
        return drift;
    drift.score = score_of(grid->weights[heaviest], rival);
    cells_point_at_change(pair, x, y, &drift);
    for (int cell = 0; cell < count && drift.score > limit; cell++)
        if (score_of(grid->weights[cell], rival) > limit)
            cells_mark_place(pair, cell % grid->columns, cell / grid->columns, marks);
    return drift;
}

struct drift outlier_measure(const struct image pair[2], const uint8_t *deltas, uint8_t *marks, double limit)
{
    struct grid grid = {.columns = cells_covering(pair->width), .rows = cells_covering(pair->height)};
    size_t columns = (size_t)grid.columns, rows = (size_t)grid.rows, count = columns * rows;
    grid.differs = memory_zeroed(count, sizeof *grid.differs);
    grid.weights = memory_zeroed(count, sizeof *grid.weights);
    weigh_cells(pair, deltas, &grid);
    for (size_t row = 0; row < rows; row++)
        add_neighbours(grid.weights + row * columns, columns, 1);
    for (size_t column = 0; column < columns; column++)
        add_neighbours(grid.weights + column, rows, columns);
    struct drift drift = judge_places(pair, deltas, &grid, marks, limit);
    free(grid.weights);
    free(grid.differs);
    return drift;
}

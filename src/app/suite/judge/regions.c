#include "app/suite/judge/regions.h"

#include <stdlib.h>
#include <string.h>

#include "app/suite/change/measure.h"

/* Faults in neighbouring cells of a coarse grid are one region. */
enum { GRID = 48, SMALLEST_CELL = 8, MOST_REGIONS = 24 };

struct region {
    size_t faults;
    int left, top, right, bottom; /* all included */
};

static void join(struct region *region, struct region more)
{
    if (!region->faults) {
        *region = more;
        return;
    }
    region->faults += more.faults;
    region->left = more.left < region->left ? more.left : region->left;
    region->top = more.top < region->top ? more.top : region->top;
    region->right = more.right > region->right ? more.right : region->right;
    region->bottom = more.bottom > region->bottom ? more.bottom : region->bottom;
}

static void fill_cells(const struct comparison *comparison, const uint8_t *marks, struct region *cells)
{
    int width = comparison->sizes[0][0], height = comparison->sizes[0][1];
    int side = ((width > height ? width : height) + GRID - 1) / GRID;
    side = side > SMALLEST_CELL ? side : SMALLEST_CELL;
    for (int y = 0; y < height; y++) {
        const uint8_t *row = marks + (size_t)y * (size_t)width, *first = memchr(row, MARK_FAULT, (size_t)width);
        for (int x = first ? (int)(first - row) : width; x < width; x++)
            if (row[x] == MARK_FAULT)
                join(&cells[y / side * GRID + x / side], (struct region){1, x, y, x, y});
    }
}

static void gather(struct region *cells, int column, int row, struct region *region)
{
    if (column < 0 || row < 0 || column >= GRID || row >= GRID || !cells[row * GRID + column].faults)
        return;
    join(region, cells[row * GRID + column]);
    cells[row * GRID + column].faults = 0;
    for (int i = 0; i < 9; i++)
        gather(cells, column + i % 3 - 1, row + i / 3 - 1, region);
}

static int compare_regions(const void *first, const void *second)
{
    const struct region *a = first, *b = second;
    if (a->faults != b->faults)
        return a->faults > b->faults ? -1 : 1;
    return a->top != b->top ? a->top - b->top : a->left - b->left;
}

static void add_regions(const struct comparison *comparison, const uint8_t *marks, struct test_result *result)
{
    struct region *cells = memory_zeroed((size_t)GRID * GRID, sizeof *cells), *regions = NULL;
    size_t count = 0;
    fill_cells(comparison, marks, cells);
    for (int i = 0; i < GRID * GRID; i++)
        if (cells[i].faults)
            gather(cells, i % GRID, i / GRID, ARRAY_PUSH(regions, count));
    if (count)
        qsort(regions, count, sizeof *regions, compare_regions);
    for (size_t i = 0; i < count && result->regions.count < MOST_REGIONS; i++) {
        const struct region *region = &regions[i];
        *ARENA_PUSH(result->arena, result->regions) = (struct rect){
            region->left, region->top, region->right - region->left + 1, region->bottom - region->top + 1};
    }
    free(cells);
    free(regions);
}

void regions_find(const struct comparison *comparison, const struct image pictures[2], struct test_result *result)
{
    uint8_t *rest = change_measure(comparison, pictures, result);
    result->regions.items = arena_zeroed(result->arena, 0, 1);
    if (rest && !comparison->match)
        add_regions(comparison, rest, result);
    /* With no tone or shift to explain the other faults, they are worth a look too. */
    if (comparison->marks && !(result->regions.count && (result->change->curves || result->change->shift)))
        add_regions(comparison, comparison->marks, result);
    free(rest);
}

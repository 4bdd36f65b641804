#include "compare/cells.h"

struct rect cells_pixels(const struct image *image, int column, int row, int reach)
{
    int side = (2 * reach + 1) * CELL;
    return rect_intersect((struct rect){0, 0, image->width, image->height},
                          (struct rect){(column - reach) * CELL, (row - reach) * CELL, side, side});
}

uint8_t cells_excess_at(const struct image pair[2], int x, int y)
{
    if (x < 0 || y < 0 || x >= pair->width || y >= pair->height)
        return 0;
    return pixel_excess(pixel_delta(image_at(&pair[0], x, y), image_at(&pair[1], x, y)));
}

void cells_mark_place(const struct image pair[2], int column, int row, uint8_t *marks)
{
    struct rect area = cells_pixels(pair, column, row, 1);
    for (int y = area.y; y < area.y + area.height; y++) {
        uint8_t *line = marks + (size_t)y * (size_t)pair->width;
        for (int x = area.x; x < area.x + area.width; x++)
            if (line[x] == MARK_TOLERATED && cells_excess_at(pair, x, y))
                line[x] = MARK_FAULT;
    }
}

void cells_point_at_change(const struct image pair[2], int column, int row, struct drift *drift)
{
    struct rect area = cells_pixels(pair, column, row, 1);
    int most = 0;
    for (int y = area.y; y < area.y + area.height; y++) {
        for (int x = area.x; x < area.x + area.width; x++) {
            int excess = cells_excess_at(pair, x, y);
            if (excess > most) {
                most = excess;
                drift->x = x;
                drift->y = y;
            }
        }
    }
}

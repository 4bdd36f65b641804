#include "app/export/drawing/pen.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

struct pen pen_start(struct image *image, struct rect area, int width, const uint8_t background[4])
{
    enum { DARK = 16, MIDDLE = 122, LIGHT = 245 };
    double luma = 0.2126 * background[0] + 0.7152 * background[1] + 0.0722 * background[2];
    return (struct pen){image, area, width, background[3] < 128 ? MIDDLE : luma < MIDDLE ? LIGHT : DARK};
}

double pen_snap(const struct pen *pen, double coordinate)
{
    return pen->width % 2 ? floor(coordinate) + 0.5 : round(coordinate);
}

void pen_line(struct pen *pen, struct pen_point from, struct pen_point to)
{
    *ARRAY_PUSH(pen->lines, pen->count) = (struct pen_line){from, to};
}

static double distance_to(const struct pen_line *line, double x, double y)
{
    double dx = line->to.x - line->from.x, dy = line->to.y - line->from.y, length2 = dx * dx + dy * dy;
    x -= line->from.x;
    y -= line->from.y;
    double share = length2 > 0 ? fmin(fmax((x * dx + y * dy) / length2, 0), 1) : 0;
    return hypot(x - share * dx, y - share * dy);
}

/* The pixels within `reach` of a line lie in this. */
static struct rect box_of(const struct pen *pen, const struct pen_line *line, double reach)
{
    int x = (int)floor(fmin(line->from.x, line->to.x) - reach), y = (int)floor(fmin(line->from.y, line->to.y) - reach);
    struct rect box = {x, y, (int)ceil(fmax(line->from.x, line->to.x) + reach) - x,
                       (int)ceil(fmax(line->from.y, line->to.y) + reach) - y};
    return rect_intersect(box, (struct rect){0, 0, pen->area.width, pen->area.height});
}

static void blend(uint8_t pixel[4], uint8_t level, double alpha)
{
    double under = pixel[3] / 255.0 * (1 - alpha);
    for (int c = 0; c < 3; c++)
        pixel[c] = (uint8_t)lround((level * alpha + pixel[c] * under) / (alpha + under));
    pixel[3] = (uint8_t)lround((alpha + under) * 255);
}

/* `coverage` has a byte for each pixel of the area. */
static void cover(const struct pen *pen, const struct pen_line *line, uint8_t *coverage)
{
    double reach = pen->width / 2.0 + 0.5;
    struct rect box = box_of(pen, line, reach);
    for (int y = box.y; y < box.y + box.height; y++) {
        uint8_t *row = coverage + (size_t)y * (size_t)pen->area.width;
        for (int x = box.x; x < box.x + box.width; x++)
            row[x] = (uint8_t)lround(fmax(fmin(reach - distance_to(line, x + 0.5, y + 0.5), 1) * 255, row[x]));
    }
}

/* Coverage is gathered first, so that a pixel where lines meet is blended only once. */
void pen_finish(struct pen *pen)
{
    uint8_t *coverage = memory_zeroed((size_t)pen->area.width, (size_t)pen->area.height), *next = coverage;
    for (size_t i = 0; i < pen->count; i++)
        cover(pen, &pen->lines[i], coverage);
    for (int y = 0; y < pen->area.height; y++)
        for (int x = 0; x < pen->area.width; x++, next++)
            if (*next)
                blend(image_at(pen->image, pen->area.x + x, pen->area.y + y), pen->ink, *next / 255.0);
    free(coverage);
    free(pen->lines);
    *pen = (struct pen){0};
}

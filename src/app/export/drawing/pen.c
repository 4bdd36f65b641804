#include "app/export/drawing/pen.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

struct pen pen_start(struct image *image, struct rect area, int width, const uint8_t background[4])
{
    double luma = 0.2126 * background[0] + 0.7152 * background[1] + 0.0722 * background[2];
    return (struct pen){image, area, width, background[3] > 127 && luma < 120, background[3] < UINT8_MAX};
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

/* Coverage is gathered first, so that a pixel where lines meet is blended only once. */
static void draw_lines(const struct pen *pen, double radius, uint8_t level, uint8_t *coverage)
{
    for (int blending = 0; blending < 2; blending++) {
        for (const struct pen_line *line = pen->lines; line < pen->lines + pen->count; line++) {
            struct rect box = box_of(pen, line, radius + 0.5);
            for (int y = box.y; y < box.y + box.height; y++) {
                for (int x = box.x; x < box.x + box.width; x++) {
                    uint8_t *covered = &coverage[(size_t)y * (size_t)pen->area.width + (size_t)x];
                    if (blending && *covered)
                        blend(image_at(pen->image, pen->area.x + x, pen->area.y + y), level, *covered / 255.0);
                    double share = blending ? 0 : fmin(radius + 0.5 - distance_to(line, x + 0.5, y + 0.5), 1);
                    *covered = blending ? 0 : (uint8_t)lround(fmax(share * 255, *covered));
                }
            }
        }
    }
}

void pen_finish(struct pen *pen)
{
    enum { DARK = 16, LIGHT = 245 };
    if (!pen->count)
        return;
    uint8_t *coverage = memory_zeroed((size_t)pen->area.width, (size_t)pen->area.height);
    if (pen->outlined)
        draw_lines(pen, pen->width / 2.0 + fmax(1, pen->width * 0.75), pen->light ? DARK : LIGHT, coverage);
    draw_lines(pen, pen->width / 2.0, pen->light ? LIGHT : DARK, coverage);
    free(coverage);
    free(pen->lines);
    *pen = (struct pen){0};
}

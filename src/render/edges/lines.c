#include "render/edges/lines.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "image/colour.h"

/* In pixels, or in a large picture as a share of its shorter side. */
#define LEAST_WIDTH 1.25F
#define WIDTH_SHARE (1.0F / 900)

/* In sRGB. */
#define DARK_GREY 0.06F
#define LIGHT_GREY 0.5F

struct rect lines_begin(struct lines *lines, struct size picture, struct window window)
{
    const int scale = window.scale;
    struct rect area = {window.area.x * scale, window.area.y * scale, window.area.width * scale,
                        window.area.height * scale};
    size_t pixels = (size_t)area.width * (size_t)area.height;
    if (pixels > lines->capacity)
        lines->pixels = memory_resize(lines->pixels, lines->capacity = pixels, sizeof *lines->pixels);
    memset(lines->pixels, 0, pixels * sizeof *lines->pixels);
    lines->area = area;
    lines->reach =
        fmaxf(LEAST_WIDTH, WIDTH_SHARE * (float)MIN(picture.width, picture.height)) * (float)scale / 2 + 0.5F;
    int margin = (int)(2 * lines->reach) + 4;
    return (struct rect){area.x - margin, area.y - margin, area.width + 2 * margin, area.height + 2 * margin};
}

/* A line, with its axes swapped if need be, so that x rises along it and y changes no faster. */
struct stroke {
    struct screen_point from, way;
    float per_square; /* one over its squared length, or 0 */
    bool swapped;
    struct rect area;
};

static struct screen_point swapped_if(bool swapped, struct screen_point point)
{
    return swapped ? (struct screen_point){point.y, point.x, point.nearness} : point;
}

static struct stroke stroke_of(const struct screen_point ends[2], struct rect area)
{
    bool swapped = fabsf(ends[1].y - ends[0].y) > fabsf(ends[1].x - ends[0].x);
    bool reversed = swapped_if(swapped, ends[1]).x < swapped_if(swapped, ends[0]).x;
    struct screen_point from = swapped_if(swapped, ends[reversed]), to = swapped_if(swapped, ends[!reversed]),
                        way = {to.x - from.x, to.y - from.y, to.nearness - from.nearness};
    float square = way.x * way.x + way.y * way.y;
    return (struct stroke){from, way, square > 1e-12F ? 1 / square : 0, swapped,
                           swapped ? (struct rect){area.y, area.x, area.height, area.width} : area};
}

static inline float saturate(float value)
{
    return value < 0 ? 0 : value > 1 ? 1 : value;
}

static void cover_column(struct lines *lines, const struct stroke *stroke, bool light, int x, int top, int bottom)
{
    const size_t width = (size_t)lines->area.width;
    const float dx = (float)x + 0.5F - stroke->from.x;
    for (int y = top; y < bottom; y++) {
        float dy = (float)y + 0.5F - stroke->from.y;
        float along = saturate((dx * stroke->way.x + dy * stroke->way.y) * stroke->per_square);
        float off_x = dx - along * stroke->way.x, off_y = dy - along * stroke->way.y;
        int covered = (int)(saturate(lines->reach - sqrtf(off_x * off_x + off_y * off_y)) * UINT8_MAX + 0.5F);
        size_t column = (size_t)(x - stroke->area.x), row = (size_t)(y - stroke->area.y);
        uint16_t *pixel = &lines->pixels[stroke->swapped ? column * width + row : row * width + column];
        *pixel = (uint16_t)MAX(*pixel, covered ? 2 * covered + light : 0);
    }
}

void lines_add(struct lines *lines, const struct line *line, const struct occluders *occluders,
               const struct projection *projection)
{
    const struct stroke stroke = stroke_of(line->ends, lines->area);
    const struct rect area = stroke.area;
    const float across = lines->reach * (float)M_SQRT2;
    int left = (int)floorf(stroke.from.x - lines->reach + 0.5F),
        right = (int)floorf(stroke.from.x + stroke.way.x + lines->reach + 0.5F);
    float tested = -1;
    bool hidden = false;
    for (int x = MAX(left, area.x); x < MIN(right, area.x + area.width); x++) {
        /* One that is shorter than a pixel is tested once. */
        float along = stroke.way.x < 1 ? 0.5F : saturate(((float)x + 0.5F - stroke.from.x) / stroke.way.x);
        struct screen_point point = {stroke.from.x + along * stroke.way.x, stroke.from.y + along * stroke.way.y,
                                     stroke.from.nearness + along * stroke.way.nearness};
        int top = MAX((int)floorf(point.y - across + 0.5F), area.y),
            bottom = MIN((int)floorf(point.y + across + 0.5F), area.y + area.height);
        if (top >= bottom)
            continue;
        if (along != tested)
            hidden = occluders_hide(occluders, &(struct line_point){swapped_if(stroke.swapped, point),
                                                                    projection_pixel_depth(projection, point.nearness),
                                                                    line->instance, line->kind});
        tested = along;
        if (!hidden)
            cover_column(lines, &stroke, line->light, x, top, bottom);
    }
}

static void blend_pixel(struct image *image, int x, int y, float covered, float grey)
{
    float pixel[4];
    image_get(image, x, y, pixel);
    float under = pixel[3] * (1 - covered);
    pixel[3] = pixel[3] == 1 ? 1 : under + covered;
    for (int c = 0; c < 3; c++)
        pixel[c] = (pixel[c] * under + grey * covered) / pixel[3];
    image_set(image, x, y, pixel);
}

void lines_blend(const struct lines *lines, struct image *image, bool linear)
{
    enum { RUN = sizeof(uint64_t) / sizeof(uint16_t) };
    const float greys[] = {linear ? colour_to_linear(DARK_GREY) : DARK_GREY,
                           linear ? colour_to_linear(LIGHT_GREY) : LIGHT_GREY};
    const uint16_t *row = lines->pixels;
    for (int y = 0; y < image->height; y++, row += image->width) {
        for (int x = 0; x < image->width; x++) {
            while (x + RUN < image->width && memcmp(row + x, &(uint64_t){0}, sizeof(uint64_t)) == 0)
                x += RUN;
            if (row[x])
                blend_pixel(image, x, y, (float)(row[x] >> 1) / UINT8_MAX, greys[row[x] & 1]);
        }
    }
}

void lines_finish(struct lines *lines)
{
    free(lines->pixels);
    *lines = (struct lines){0};
}

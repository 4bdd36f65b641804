#include "compare/diff.h"

#include <string.h>

#include "base/system/vector.h"
#include "compare/range.h"

static const uint8_t fault[4] = {230, 20, 30, 255};

/* The background is coarse, so that it compresses quickly. */
VECTORISED static void draw_row(uint8_t *restrict out, const uint8_t *restrict expected, const uint8_t *restrict marks,
                                size_t width)
{
    for (size_t x = 0; x < width; x++) {
        const uint8_t *pixel = expected + x * 4;
        uint16_t darkness = (uint16_t)(255 - ((pixel[0] + 2 * pixel[1] + pixel[2]) >> 2));
        uint8_t grey = (uint8_t)(255 - ((uint16_t)(darkness * pixel[3]) >> 12 << 2)), mark = marks[x];
        out[x * 4] = mark == MARK_FAULT ? fault[0] : mark == MARK_TOLERATED ? 70 : grey;
        out[x * 4 + 1] = mark == MARK_FAULT ? fault[1] : mark == MARK_TOLERATED ? 140 : grey;
        out[x * 4 + 2] = mark == MARK_FAULT       ? fault[2]
                         : mark == MARK_TOLERATED ? 255
                         : mark == MARK_IGNORED   ? 130
                                                  : grey;
        out[x * 4 + 3] = 255;
    }
}

bool diff_draw(const struct image *expected, const struct comparison *comparison, struct image *out, struct error *err)
{
    static const uint8_t unmarked[IMAGE_MAX_SIDE];
    const int *size = comparison->sizes[1];
    struct rect shared =
        rect_intersect((struct rect){0, 0, expected->width, expected->height}, (struct rect){0, 0, size[0], size[1]});
    if (!image_resize(out, expected->width + size[0] - shared.width, expected->height + size[1] - shared.height, err))
        return false;
    out->opaque = true;
    if (!comparison->same_size)
        image_fill(out, (struct rect){0, 0, out->width, out->height}, fault);
    struct image shown = expected->format == IMAGE_8_BIT ? (struct image){0} : range_show_alone(expected);
    for (int y = 0; y < shared.height; y++)
        draw_row(image_at(out, 0, y), image_at(shown.data ? &shown : expected, 0, y),
                 comparison->marks ? comparison->marks + (size_t)y * (size_t)shared.width : unmarked,
                 (size_t)shared.width);
    image_finish(&shown);
    return true;
}

bool diff_shrink(const struct image *diff, int step, struct image *out, struct error *err)
{
    if (!image_subsample(diff, step, out, err))
        return false;
    for (int y = 0; y < diff->height; y++) {
        for (int x = 0; x < diff->width; x++) {
            const uint8_t *pixel = image_at(diff, x, y);
            /* Of the marks' colours, only those of differences have unequal red and green. */
            if (pixel[0] != pixel[1] && memcmp(image_at(out, x / step, y / step), fault, 4) != 0)
                memcpy(image_at(out, x / step, y / step), pixel, 4);
        }
    }
    return true;
}

/* Rings round an area, in black and yellow so that they show on any colour. */
static void draw_box(struct image *out, struct rect area, struct rect within)
{
    enum { NEAREST = 3, FURTHEST = 6 };
    for (int by = NEAREST; by <= FURTHEST; by++) {
        const uint8_t light = by == NEAREST || by == FURTHEST ? 0 : 255, colour[4] = {light, light, 0, 255};
        struct rect ring =
            rect_intersect((struct rect){area.x - by, area.y - by, area.width + 2 * by, area.height + 2 * by},
                           (struct rect){within.x - by + FURTHEST, within.y - by + FURTHEST,
                                         within.width - 2 * (FURTHEST - by), within.height - 2 * (FURTHEST - by)});
        const struct rect edges[] = {{ring.x, ring.y, ring.width, 1},
                                     {ring.x, ring.y + ring.height - 1, ring.width, 1},
                                     {ring.x, ring.y, 1, ring.height},
                                     {ring.x + ring.width - 1, ring.y, 1, ring.height}};
        for (size_t i = 0; ring.width && i < COUNT_OF(edges); i++)
            image_fill(out, edges[i], colour);
    }
}

static void paste_shrunk(struct image *out, const struct image *image, int left, int step)
{
    enum { SQUARE = 8 };
    for (int y = 0; y * step < image->height; y++) {
        for (int x = 0; x * step < image->width; x++) {
            const uint8_t *pixel = image_at(image, x * step, y * step);
            int behind = (x / SQUARE + y / SQUARE) % 2 ? 200 : 240;
            for (int c = 0; c < 3; c++)
                image_at(out, left + x, y)[c] =
                    (uint8_t)((pixel[c] * pixel[3] + behind * (255 - pixel[3]) + 127) / 255);
        }
    }
}

bool diff_combine(const struct image images[3], const struct rect *areas, size_t count, struct image *out,
                  struct error *err)
{
    enum { GAP = 8, LARGEST = 2048 };
    int side = 0, width = -GAP, height = 0;
    for (int i = 0; i < 3; i++) {
        side = images[i].width > side ? images[i].width : side;
        height = images[i].height > height ? images[i].height : height;
    }
    int step = ((side > height ? side : height) - 1) / LARGEST + 1;
    for (int i = 0; i < 3; i++)
        width += images[i].pixels ? (images[i].width + step - 1) / step + GAP : 0;
    if (!image_resize(out, width, (height + step - 1) / step, err))
        return false;
    out->opaque = true;
    image_fill(out, (struct rect){0, 0, out->width, out->height}, (uint8_t[]){128, 128, 128, 255});
    for (int i = 0, left = 0; i < 3; i++) {
        struct image small = {0};
        if (i == 2 && step > 1 && images[i].data && !diff_shrink(&images[i], step, &small, err))
            return false;
        paste_shrunk(out, small.data ? &small : &images[i], left, small.data ? 1 : step);
        image_finish(&small);
        for (size_t a = 0; i == 1 && a < count; a++)
            draw_box(out,
                     (struct rect){left + areas[a].x / step, areas[a].y / step, (areas[a].width + step - 1) / step,
                                   (areas[a].height + step - 1) / step},
                     (struct rect){left, 0, (images[i].width + step - 1) / step, (images[i].height + step - 1) / step});
        left += images[i].pixels ? (images[i].width + step - 1) / step + GAP : 0;
    }
    return true;
}

#include "app/suite/report/tile.h"

#include <math.h>
#include <sys/param.h>

#include "app/suite/report/images.h"
#include "image/decode.h"

static void read_picture(const char *folder, const struct test_result *result, enum report_image kind,
                         struct image *out)
{
    struct buffer file = {0};
    struct error ignored;
    if (result->images[kind] && report_read_image(folder, result, kind, &file, &ignored))
        image_decode(result->images[kind], file.data, file.size, out, &ignored);
    buffer_finish(&file);
}

/* Over a chequerboard, from a few samples for each pixel. */
static void draw_tile(const struct image *picture, struct rect window, double scale, struct image *tile)
{
    enum { SQUARE = 8, MOST_SAMPLES = 4 };
    int samples = MIN((int)ceil(1 / scale), MOST_SAMPLES);
    for (int y = 0; y < tile->height; y++) {
        for (int x = 0; x < tile->width; x++) {
            float sums[4] = {0, 0, 0, 1}, behind = (x / SQUARE + y / SQUARE) % 2 ? 0.78F : 0.94F, rgba[4];
            for (int i = 0; i < samples * samples; i++) {
                int column = i % samples, row = i / samples;
                image_get(picture, window.x + MIN((int)((x + (column + 0.5) / samples) / scale), window.width - 1),
                          window.y + MIN((int)((y + (row + 0.5) / samples) / scale), window.height - 1), rgba);
                for (int c = 0; c < 3; c++)
                    sums[c] += (rgba[c] * rgba[3] + behind * (1 - rgba[3])) / (float)(samples * samples);
            }
            image_set(tile, x, y, sums);
        }
    }
}

/* Outside the region, in two colours, so that it hides nothing and shows on any picture. */
static void draw_box(struct image *tile, struct rect region, struct rect window, double scale)
{
    static const uint8_t inks[][4] = {{255, 255, 255, 255}, {255, 0, 200, 255}, {255, 0, 200, 255}};
    for (int ring = 0; ring < (int)COUNT_OF(inks); ring++) {
        int margin = 3 + ring, x = (int)((region.x - window.x) * scale) - margin,
            y = (int)((region.y - window.y) * scale) - margin, width = (int)ceil(region.width * scale) + 2 * margin,
            height = (int)ceil(region.height * scale) + 2 * margin;
        const struct rect edges[] = {
            {x, y, width, 1}, {x, y + height - 1, width, 1}, {x, y, 1, height}, {x + width - 1, y, 1, height}};
        for (size_t i = 0; i < COUNT_OF(edges); i++) {
            struct rect edge = rect_intersect(edges[i], (struct rect){0, 0, tile->width, tile->height});
            if (edge.width > 0 && edge.height > 0)
                image_fill(tile, edge, inks[ring]);
        }
    }
}

/* A stored result may claim any region. */
static bool lies_in(struct rect region, struct size size)
{
    return region.x >= 0 && region.y >= 0 && region.width > 0 && region.height > 0 &&
           region.width <= size.width - region.x && region.height <= size.height - region.y;
}

bool tile_draw_pair(const char *folder, const struct test_result *result, int side, struct image tiles[2])
{
    enum { LEAST_SEEN = 6, LEAST_WINDOW = 48, MOST_BOXES = 4 };
    struct image pictures[2] = {0};
    read_picture(folder, result, REPORT_EXPECTED, &pictures[0]);
    read_picture(folder, result, REPORT_ACTUAL, &pictures[1]);
    struct size size = {MAX(pictures[0].width, pictures[1].width), MAX(pictures[0].height, pictures[1].height)};
    struct rect window = {0, 0, size.width, size.height};
    int longest = MAX(size.width, size.height);
    bool is_boxed =
        result->change && result->change->cells && result->regions.count && lies_in(result->regions.items[0], size);
    struct rect first = is_boxed ? result->regions.items[0] : window;
    int extent = MAX(first.width, first.height);
    bool is_detail = is_boxed && longest > side && extent * side < LEAST_SEEN * longest;
    if (is_detail) {
        window.width = MIN(size.width, MAX(LEAST_WINDOW, 6 * extent));
        window.height = MIN(size.height, MAX(LEAST_WINDOW, 6 * extent));
        window.x = MAX(0, MIN(first.x + (first.width - window.width) / 2, size.width - window.width));
        window.y = MAX(0, MIN(first.y + (first.height - window.height) / 2, size.height - window.height));
    }
    double scale = (double)side / MAX(1, MAX(window.width, window.height));
    for (int i = 0; i < 2; i++) {
        struct rect shown = rect_intersect(window, (struct rect){0, 0, pictures[i].width, pictures[i].height});
        if (shown.width > 0 && shown.height > 0 &&
            image_resize(&tiles[i], MAX(1, lround(shown.width * scale)), MAX(1, lround(shown.height * scale)),
                         &(struct error){0}))
            draw_tile(&pictures[i], shown, scale, &tiles[i]);
        image_finish(&pictures[i]);
    }
    for (size_t i = 0; is_boxed && tiles[1].data && i < result->regions.count && i < MOST_BOXES; i++)
        if (lies_in(result->regions.items[i], size))
            draw_box(&tiles[1], result->regions.items[i], window, scale);
    return is_detail;
}

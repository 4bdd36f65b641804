#include "compare/mask.h"

#include <stdlib.h>
#include <string.h>

#include "image/decode.h"

static bool is_painted(const struct image *mask, int x, int y)
{
    if (mask->format == IMAGE_8_BIT) {
        const uint8_t *pixel = image_at(mask, x, y);
        return pixel[3] && (pixel[0] | pixel[1] | pixel[2]);
    }
    float rgba[4];
    image_get(mask, x, y, rgba);
    return rgba[3] > 0 && (rgba[0] > 0 || rgba[1] > 0 || rgba[2] > 0);
}

/* An area for each run of painted pixels in a row. */
static void add_runs(struct rects *areas, const struct image *mask, struct arena *arena)
{
    struct rect *items = NULL;
    size_t count = 0;
    for (size_t i = 0; i < areas->count; i++)
        *ARRAY_PUSH(items, count) = areas->items[i];
    for (int y = 0; y < mask->height; y++) {
        for (int x = 0; x < mask->width; x++) {
            int start = x;
            while (x < mask->width && is_painted(mask, x, y))
                x++;
            if (x > start)
                *ARRAY_PUSH(items, count) = (struct rect){start, y, x - start, 1};
        }
    }
    *areas = (struct rects){arena_adopt(arena, items), count};
}

bool mask_hides_all(const struct tolerance *tolerance, struct size size)
{
    const struct rect whole = {0, 0, size.width, size.height};
    size_t width = (size_t)size.width, area = width * (size_t)size.height, sum = 0;
    for (size_t i = 0; i < tolerance->ignore.count; i++) {
        struct rect part = rect_intersect(tolerance->ignore.items[i], whole);
        sum += (size_t)part.width * (size_t)part.height;
    }
    if (sum < area)
        return false;
    uint8_t *hidden = memory_zeroed(area, 1);
    for (size_t i = 0; i < tolerance->ignore.count; i++) {
        struct rect part = rect_intersect(tolerance->ignore.items[i], whole);
        for (int y = part.y; y < part.y + part.height; y++)
            memset(hidden + (size_t)y * width + part.x, 1, (size_t)part.width);
    }
    bool all = !memchr(hidden, 0, area);
    free(hidden);
    return all;
}

bool mask_apply(struct tolerance *tolerance, file_reader *read, struct size size, struct arena *arena,
                struct error *err)
{
    if (!tolerance->mask)
        return true;
    struct buffer file = {0};
    struct image mask = {0};
    bool ok = read(tolerance->mask, IMAGE_MAX_FILE_SIZE, &file, err) &&
              image_decode_still(tolerance->mask, &file, &mask, err);
    if (ok && !size_equal(size, (struct size){mask.width, mask.height})) {
        error_at(err, IN_FILE(tolerance->mask), "the mask is %dx%d, and the pictures are %dx%d", mask.width,
                 mask.height, size.width, size.height);
        ok = error_hint(err, "paint the mask at the pictures' size");
    }
    if (ok)
        add_runs(&tolerance->ignore, &mask, arena);
    if (ok && mask_hides_all(tolerance, size)) {
        error_at(err, IN_FILE(tolerance->mask), "the mask leaves no pixel to compare");
        ok = error_hint(err, "paint what is to be compared pure black, and what is to be left out white");
    }
    image_finish(&mask);
    buffer_finish(&file);
    return ok;
}

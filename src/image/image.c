#include "image/image.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

bool image_check_size(int64_t width, int64_t height, struct error *err)
{
    if (width >= 1 && height >= 1 && width <= IMAGE_MAX_SIDE && height <= IMAGE_MAX_SIDE &&
        width * height <= IMAGE_MAX_PIXELS)
        return true;
    return error_at(err, NOWHERE, "an image of %lldx%lld is past the limit of %d pixels a side and %d megapixels",
                    (long long)width, (long long)height, IMAGE_MAX_SIDE, IMAGE_MAX_PIXELS / 1000000);
}

bool image_resize(struct image *image, int64_t width, int64_t height, struct error *err)
{
    if (!image_check_size(width, height, err))
        return false;
    if (image->pixels && image->width == width && image->height == height)
        return true;
    image_finish(image);
    image->pixels = malloc((size_t)(width * height) * 4);
    if (!image->pixels)
        return error_machine(err, "out of memory for an image of %dx%d", (int)width, (int)height);
    memory_prefer_huge_pages(image->pixels, (size_t)(width * height) * 4);
    image->width = (int)width;
    image->height = (int)height;
    return true;
}

void image_finish(struct image *image)
{
    free(image->pixels);
    free(image->radiance);
    *image = (struct image){0};
}

void image_fill(struct image *image, struct rect area, const uint8_t rgba[4])
{
    if (area.width <= 0 || area.height <= 0)
        return;
    uint8_t *first = image_at(image, area.x, area.y);
    for (size_t x = 0; x < (size_t)area.width; x++)
        memcpy(first + x * 4, rgba, 4);
    for (int y = 1; y < area.height; y++)
        memcpy(image_at(image, area.x, area.y + y), first, (size_t)area.width * 4);
}

void image_paste(struct image *to, const struct image *from, int x, int y)
{
    for (int row = 0; row < from->height; row++)
        memcpy(image_at(to, x, y + row), image_at(from, 0, row), (size_t)from->width * 4);
}

void image_unpremultiply(struct image *image, struct rect area)
{
    for (int y = area.y; y < area.y + area.height; y++) {
        uint8_t *pixel = image_at(image, area.x, y);
        for (int x = 0; x < area.width; x++, pixel += 4) {
            unsigned alpha = pixel[3];
            for (int c = 0; alpha < 255 && c < 3; c++) {
                unsigned value = alpha ? (pixel[c] * 255U + alpha / 2) / alpha : 0;
                pixel[c] = (uint8_t)(value < 255 ? value : 255);
            }
        }
    }
}

bool image_is_opaque(const struct image *image, struct rect area)
{
    uint32_t shared = UINT32_MAX; /* the bits that every pixel has */
    for (int y = area.y; y < area.y + area.height; y++) {
        const uint8_t *row = image_at(image, area.x, y);
        for (size_t x = 0; x < (size_t)area.width; x++) {
            uint32_t pixel;
            memcpy(&pixel, row + x * 4, 4);
            shared &= pixel;
        }
    }
    return ((const uint8_t *)&shared)[3] == UINT8_MAX;
}

bool image_is_blank(const struct image *image)
{
    const uint8_t *first = image->pixels;
    for (size_t i = 1; i < image_area(image); i++) {
        const uint8_t *pixel = first + i * 4;
        if ((pixel[3] || first[3]) && memcmp(pixel, first, 4) != 0)
            return false;
    }
    return true;
}

struct rect rect_intersect(struct rect a, struct rect b)
{
    int left = a.x > b.x ? a.x : b.x, top = a.y > b.y ? a.y : b.y;
    int right = a.x + a.width < b.x + b.width ? a.x + a.width : b.x + b.width;
    int bottom = a.y + a.height < b.y + b.height ? a.y + a.height : b.y + b.height;
    return right > left && bottom > top ? (struct rect){left, top, right - left, bottom - top} : (struct rect){0};
}

#include "image/image.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/system/simd.h"

bool image_check_size(int64_t width, int64_t height, struct error *err)
{
    if (width >= 1 && height >= 1 && width <= IMAGE_MAX_SIDE && height <= IMAGE_MAX_SIDE &&
        width * height <= IMAGE_MAX_PIXELS)
        return true;
    return error_at(err, NOWHERE, "an image of %lldx%lld is past the limit of %d pixels a side and %d megapixels",
                    (long long)width, (long long)height, IMAGE_MAX_SIDE, IMAGE_MAX_PIXELS / 1000000);
}

bool image_allocate(struct image *image, int64_t width, int64_t height, enum image_format format, struct error *err)
{
    if (!image_check_size(width, height, err))
        return false;
    if (image->data && image->width == width && image->height == height && image->format == format)
        return true;
    image_finish(image);
    struct image made = {.width = (int)width, .height = (int)height, .format = format};
    made.data = malloc(image_bytes(&made));
    if (!made.data)
        return error_machine(err, ERROR_OUT_OF_MEMORY " for an image of %dx%d", (int)width, (int)height);
    memory_prefer_huge_pages(made.data, image_bytes(&made));
    *image = made;
    return true;
}

void image_finish(struct image *image)
{
    free(image->data);
    *image = (struct image){0};
}

void image_get(const struct image *image, int x, int y, float rgba[4])
{
    const void *pixel = image_at(image, x, y);
    for (int c = 0; c < 4; c++)
        rgba[c] = image->format == IMAGE_FLOAT    ? ((const float *)pixel)[c]
                  : image->format == IMAGE_16_BIT ? (float)((const uint16_t *)pixel)[c] / UINT16_MAX
                                                  : (float)((const uint8_t *)pixel)[c] / UINT8_MAX;
}

void image_set(struct image *image, int x, int y, const float rgba[4])
{
    typedef uint8_t byte4 __attribute__((vector_size(4)));
    typedef uint16_t short4 __attribute__((vector_size(8)));
    void *pixel = image_at(image, x, y);
    float4 values = {rgba[0], rgba[1], rgba[2], rgba[3]};
    if (image->format == IMAGE_FLOAT)
        memcpy(pixel, &values, sizeof values);
    else if (image->format == IMAGE_16_BIT)
        memcpy(pixel, &(short4[]){__builtin_convertvector(float4_to_levels(values, UINT16_MAX), short4)},
               sizeof(short4));
    else
        memcpy(pixel, &(byte4[]){__builtin_convertvector(float4_to_levels(values, UINT8_MAX), byte4)}, sizeof(byte4));
}

bool image_convert(const struct image *image, enum image_format format, struct image *out, struct error *err)
{
    if (!image_allocate(out, image->width, image->height, format, err))
        return false;
    out->opaque = image->opaque;
    for (int y = 0; y < image->height; y++) {
        for (int x = 0; x < image->width; x++) {
            float rgba[4];
            image_get(image, x, y, rgba);
            image_set(out, x, y, rgba);
        }
    }
    return true;
}

void image_resample(const struct image *image, bool nearest, bool upside_down, struct image *out)
{
    for (int y = 0; y < out->height; y++) {
        for (int x = 0; x < out->width; x++) {
            float u = ((float)x + 0.5F) * (float)image->width / (float)out->width - 0.5F;
            float v = ((float)y + 0.5F) * (float)image->height / (float)out->height - 0.5F;
            u = fminf(fmaxf(nearest ? roundf(u) : u, 0), (float)image->width - 1);
            v = fminf(fmaxf(nearest ? roundf(v) : v, 0), (float)image->height - 1);
            float4 corners[4];
            for (int i = 0; i < 4; i++)
                image_get(image, (int)(i % 2 ? ceilf(u) : u), (int)(i / 2 ? ceilf(v) : v), (float *)&corners[i]);
            float4 upper = corners[0] + (corners[1] - corners[0]) * (u - floorf(u));
            float4 lower = corners[2] + (corners[3] - corners[2]) * (u - floorf(u));
            float4 value = upper + (lower - upper) * (v - floorf(v));
            image_set(out, x, upside_down ? out->height - 1 - y : y, (const float *)&value);
        }
    }
}

bool image_subsample(const struct image *image, int step, struct image *out, struct error *err)
{
    if (!image_allocate(out, (image->width + step - 1) / step, (image->height + step - 1) / step, image->format, err))
        return false;
    out->opaque = image->opaque;
    for (int y = 0; y < out->height; y++) {
        if (step == 1)
            memcpy(image_at(out, 0, y), image_at(image, 0, y), (size_t)out->width * image_pixel_size(out));
        for (int x = 0; step > 1 && x < out->width; x++)
            memcpy(image_at(out, x, y), image_at(image, x * step, y * step), image_pixel_size(out));
    }
    return true;
}

void image_fill(struct image *image, struct rect area, const void *pixel)
{
    if (area.width <= 0 || area.height <= 0)
        return;
    size_t step = image_pixel_size(image), size = (size_t)area.width * step;
    uint8_t *first = image_at(image, area.x, area.y);
    memcpy(first, pixel, step);
    for (size_t done = step; done < size; done *= 2)
        memcpy(first + done, first, done < size - done ? done : size - done);
    for (int y = 1; y < area.height; y++)
        memcpy(image_at(image, area.x, area.y + y), first, size);
}

void image_paste(struct image *to, const struct image *from, int x, int y)
{
    for (int row = 0; row < from->height; row++)
        memcpy(image_at(to, x, y + row), image_at(from, 0, row), (size_t)from->width * image_pixel_size(from));
}

static void unpremultiply_bytes(uint8_t *pixel, int count)
{
    for (; count > 0; count--, pixel += 4) {
        unsigned alpha = pixel[3];
        for (int c = 0; alpha < 255 && c < 3; c++) {
            unsigned value = alpha ? (pixel[c] * 255U + alpha / 2) / alpha : 0;
            pixel[c] = (uint8_t)(value < 255 ? value : 255);
        }
    }
}

void image_unpremultiply(struct image *image, struct rect area)
{
    for (int y = area.y; y < area.y + area.height; y++) {
        if (image->format == IMAGE_8_BIT) {
            unpremultiply_bytes(image_at(image, area.x, y), area.width);
            continue;
        }
        for (int x = area.x; x < area.x + area.width; x++) {
            float rgba[4];
            image_get(image, x, y, rgba);
            for (int c = 0; c < 3; c++)
                rgba[c] = rgba[3] > 0 ? rgba[c] / rgba[3] : 0;
            image_set(image, x, y, rgba);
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
    size_t step = image_pixel_size(image);
    if (memcmp(image->pixels, image->pixels + step, image_bytes(image) - step) == 0)
        return true;
    float rgba[4] = {0};
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width && rgba[3] == 0; x++)
            image_get(image, x, y, rgba);
    return rgba[3] == 0;
}

struct rect rect_intersect(struct rect a, struct rect b)
{
    int left = a.x > b.x ? a.x : b.x, top = a.y > b.y ? a.y : b.y;
    int right = a.x + a.width < b.x + b.width ? a.x + a.width : b.x + b.width;
    int bottom = a.y + a.height < b.y + b.height ? a.y + a.height : b.y + b.height;
    return right > left && bottom > top ? (struct rect){left, top, right - left, bottom - top} : (struct rect){0};
}

/* Pixels in memory. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

enum { IMAGE_MAX_SIDE = 32768, IMAGE_MAX_PIXELS = 16384 * 16384 };

/* RGBA with straight alpha, top row first, no padding. A zeroed image is empty and ready. */
struct image {
    int width, height;
    bool opaque;     /* alpha is known to be 255 everywhere, and is left out of files */
    uint8_t *pixels; /* NULL in an HDR image */
    float *radiance; /* only in an HDR image */
};

/* In pixels from the top left. */
struct rect {
    int x, y, width, height;
};

/* Gives the image this size, with pixels of unspecified value. Memory of the right size is kept. */
bool image_resize(struct image *image, int64_t width, int64_t height, struct error *err);
void image_finish(struct image *image);

/* Refuses a size past the limits above. */
bool image_check_size(int64_t width, int64_t height, struct error *err);

static inline size_t image_area(const struct image *image)
{
    return (size_t)image->width * (size_t)image->height;
}

static inline uint8_t *image_at(const struct image *image, int x, int y)
{
    return image->pixels + ((size_t)y * (size_t)image->width + (size_t)x) * 4;
}

void image_fill(struct image *image, struct rect area, const uint8_t rgba[4]);

/* Copies all of `from`, which must fit, to (x, y). */
void image_paste(struct image *to, const struct image *from, int x, int y);

/* Divides the colours in an area by their alpha. */
void image_unpremultiply(struct image *image, struct rect area);

bool image_is_opaque(const struct image *image, struct rect area);

/* Whether every pixel looks the same. */
bool image_is_blank(const struct image *image);

struct rect rect_intersect(struct rect a, struct rect b);

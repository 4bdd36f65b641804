/* Pixels in memory. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

enum { IMAGE_MAX_SIDE = 32768, IMAGE_MAX_PIXELS = 16384 * 16384 };

/* What holds each of a pixel's four values. */
enum image_format {
    IMAGE_8_BIT,
    IMAGE_16_BIT,
    IMAGE_FLOAT, /* linear light, or numbers that are not colours; any value may occur */
};

/* RGBA with straight alpha, top row first, no padding. A zeroed image is empty and ready. */
struct image {
    int width, height;
    bool opaque; /* alpha is known to be full everywhere, and is left out of files */
    enum image_format format;
    union {
        void *data;
        uint8_t *pixels;
        uint16_t *shorts;
        float *floats;
    };
};

struct size {
    int width, height;
};

static inline bool size_equal(struct size a, struct size b)
{
    return a.width == b.width && a.height == b.height;
}

/* In pixels from the top left. */
struct rect {
    int x, y, width, height;
};

/* Gives the image this size and format, with pixels of unspecified value. Memory of the right size is kept. */
bool image_allocate(struct image *image, int64_t width, int64_t height, enum image_format format, struct error *err);

/* The same for 8 bits. */
static inline bool image_resize(struct image *image, int64_t width, int64_t height, struct error *err)
{
    return image_allocate(image, width, height, IMAGE_8_BIT, err);
}

void image_finish(struct image *image);

/* Refuses a size past the limits above. */
bool image_check_size(int64_t width, int64_t height, struct error *err);

static inline size_t image_area(const struct image *image)
{
    return (size_t)image->width * (size_t)image->height;
}

/* In bytes. */
static inline size_t image_pixel_size(const struct image *image)
{
    return image->format == IMAGE_FLOAT ? 4 * sizeof(float) : image->format == IMAGE_16_BIT ? 4 * sizeof(uint16_t) : 4;
}

static inline size_t image_bytes(const struct image *image)
{
    return image_area(image) * image_pixel_size(image);
}

/* A pixel's first byte. */
static inline uint8_t *image_at(const struct image *image, int x, int y)
{
    return image->pixels + ((size_t)y * (size_t)image->width + (size_t)x) * image_pixel_size(image);
}

/* A pixel as floats, in which a full level is 1. Storing one in whole numbers rounds and clamps it. */
void image_get(const struct image *image, int x, int y, float rgba[4]);
void image_set(struct image *image, int x, int y, const float rgba[4]);

/* Makes `out` a copy in another format. Values keep their meaning: no transfer function is applied. */
bool image_convert(const struct image *image, enum image_format format, struct image *out, struct error *err);

/* Fills `out`, at its own size and format, with bilinear or nearest samples. */
void image_resample(const struct image *image, bool nearest, bool upside_down, struct image *out);

/* Makes `out` of the first pixel of each square of `step` pixels a side, with its values as they are. */
bool image_subsample(const struct image *image, int step, struct image *out, struct error *err);

/* `pixel` is in the image's own format. */
void image_fill(struct image *image, struct rect area, const void *pixel);

/* Copies all of `from`, which must fit and have the same format, to (x, y). */
void image_paste(struct image *to, const struct image *from, int x, int y);

/* Divides the colours in an area by their alpha. */
void image_unpremultiply(struct image *image, struct rect area);

/* For 8 bits only. */
bool image_is_opaque(const struct image *image, struct rect area);

/* Whether every pixel looks the same. */
bool image_is_blank(const struct image *image);

struct rect rect_intersect(struct rect a, struct rect b);

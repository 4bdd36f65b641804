/* Radiance from all directions, on a grid of latitudes and longitudes. Its first and last rows are the poles, and its
 * middle column lies towards -Z. Each value is the mean over the cell that is centred on it. */
#pragma once

#include "base/graphics/drawing.h"
#include "base/memory.h"
#include "image/image.h"

/* A panorama's height is this, times a power of two. */
enum { PANORAMA_LEAST_HEIGHT = 48, PANORAMA_MOST_HEIGHT = 1536 };

struct panorama {
    int height;       /* it has height + 1 rows of 2 * height values */
    float *planes[3]; /* red, green and blue */
};

/* The values of each of these belong to the arena. */
struct panorama panorama_create(int height, struct arena *arena);

/* From one image, laid out as image/cubemap.h describes, or from a cube's six faces. No light is lost, however small
 * its source. */
struct panorama panorama_from_images(const struct image *images, size_t count, struct arena *arena);

/* The same light at half the height, and at twice the height. */
struct panorama panorama_halve(const struct panorama *panorama, struct arena *arena);
struct panorama panorama_double(const struct panorama *panorama, struct arena *arena);

/* Of one cell in a row. */
double panorama_solid_angle(int height, int row);

static inline size_t panorama_cells(const struct panorama *panorama)
{
    return (size_t)(panorama->height + 1) * 2 * (size_t)panorama->height;
}

static inline float *panorama_row(const struct panorama *panorama, int channel, int row)
{
    return panorama->planes[channel] + (size_t)row * 2 * (size_t)panorama->height;
}

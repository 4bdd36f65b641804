/* The samples of a picture, in tiles that take memory only once something lands on them. Coordinates are GL's, from the
 * bottom left. A quad is 2x2 pixels; bit 4 * sample + 2 * row + column of a coverage is one of its samples. */
#pragma once

#include <math.h>

#include "base/graphics/drawing.h"
#include "base/system/simd.h"
#include "image/image.h"

enum { TILE_SHIFT = 3, TILE_SIDE = 1 << TILE_SHIFT, TILE_QUADS = TILE_SIDE * TILE_SIDE }; /* in quads */
enum { QUAD_PIXELS = 4, MOST_SAMPLES = 4, NO_TRIANGLE = -1 };

/* Each array has a vector for each sample of each quad. */
struct tile {
    float4 *depths;
    int4 *triangles;             /* the nearest of those that are yet to be shaded */
    void *colours;               /* 8-bit RGBA in each lane, or a float4 for each */
    uint64_t waiting;            /* a bit for each quad that has such triangles */
    uint32_t latest[TILE_QUADS]; /* each one's last packed quad; see quads.c */
};

/* A zeroed framebuffer is ready to begin. Its memory is reused from one picture to the next. */
struct framebuffer {
    struct image *image;
    int samples;
    bool over_depths; /* optional, once it has begun: the image's floats are each pixel's depths, and the colours start
                         clear */
    bool colourless;  /* optional, likewise: only the image's size counts, and the shader stores its own results */
    int columns, rows;
    struct tile **tiles; /* NULL where nothing has landed */
    int reach[2][2];     /* with one sample: the first and last pixel of the triangles' bounds, along x and y */
    char **blocks;
    size_t block_count, used;
};

/* The image, in 8 bits or floats, holds the premultiplied background. `samples` is 1 or 4. */
void framebuffer_begin(struct framebuffer *framebuffer, struct image *image, int samples);

/* Averages the samples into the image, with full alpha if it is `opaque`. The depths stay. */
void framebuffer_resolve(const struct framebuffer *framebuffer, bool opaque);
void framebuffer_finish(struct framebuffer *framebuffer);

struct tile *framebuffer_make_tile(struct framebuffer *framebuffer, int x, int y);

/* These two take a quad's position. */
INLINED struct tile *framebuffer_tile(const struct framebuffer *framebuffer, int x, int y)
{
    return framebuffer->tiles[(y >> TILE_SHIFT) * framebuffer->columns + (x >> TILE_SHIFT)];
}

INLINED int tile_quad(int x, int y)
{
    return (y & (TILE_SIDE - 1)) * TILE_SIDE + (x & (TILE_SIDE - 1));
}

/* Where a sample lies in each of a quad's pixels, in eighths of a pixel. The four are the standard pattern. */
INLINED int4 sample_x(int sample, int samples)
{
    return (int4){0, 8, 0, 8} + (samples == 1 ? 4 : (int[]){3, 7, 1, 5}[sample]);
}

INLINED int4 sample_y(int sample, int samples)
{
    return (int4){0, 0, 8, 8} + (samples == 1 ? 4 : 1 + 2 * sample);
}

INLINED int4 sample_bits(int sample)
{
    return (int4){1, 2, 4, 8} << 4 * sample;
}

/* A depth at a quad's bottom left corner, and its change over an eighth of a pixel. */
struct depth_plane {
    float at, along_x, along_y;
};

INLINED float4 depth_at(struct depth_plane plane, int sample, int samples)
{
    return plane.at + (plane.along_x * __builtin_convertvector(sample_x(sample, samples), float4) +
                       plane.along_y * __builtin_convertvector(sample_y(sample, samples), float4));
}

/* DEPTH_MARGIN, for a depth that changes by so much over a pixel. */
INLINED float depth_margin(float along_x, float along_y)
{
    float x = fabsf(along_x), y = fabsf(along_y);
    return (x > y ? x : y) * DEPTH_MARGIN_SLOPE + DEPTH_MARGIN_STEPS * 0x1p-24F;
}

/* The part of one quad that one triangle covers. */
struct fragment {
    uint32_t triangle;
    uint16_t x, y, coverage;
    struct depth_plane depth; /* only from rasteriser_list_fragments */
};

#include "render/visibility/raster/framebuffer.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/system/vector.h"

enum { BLOCK_BYTES = 2 << 20, CACHE_LINE = 64, TILE_PIXELS = 2 * TILE_SIDE };

void framebuffer_begin(struct framebuffer *framebuffer, struct image *image, int samples)
{
    free(framebuffer->tiles);
    int columns = (image->width + TILE_PIXELS - 1) / TILE_PIXELS,
        rows = (image->height + TILE_PIXELS - 1) / TILE_PIXELS;
    *framebuffer = (struct framebuffer){.image = image,
                                        .samples = samples,
                                        .columns = columns,
                                        .rows = rows,
                                        .reach = {{image->width, 0}, {image->height, 0}},
                                        .tiles = memory_zeroed((size_t)columns * (size_t)rows, sizeof(void *)),
                                        .blocks = framebuffer->blocks,
                                        .block_count = framebuffer->block_count};
}

static void *allocate(struct framebuffer *framebuffer, size_t size)
{
    size = (size + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    if (framebuffer->used % BLOCK_BYTES + size > BLOCK_BYTES)
        framebuffer->used += BLOCK_BYTES - framebuffer->used % BLOCK_BYTES;
    size_t block = framebuffer->used / BLOCK_BYTES, offset = framebuffer->used % BLOCK_BYTES;
    if (block == framebuffer->block_count) {
        char *made = POINTER_PUSH(framebuffer->blocks, framebuffer->block_count) =
            aligned_alloc(BLOCK_BYTES, BLOCK_BYTES);
        if (!made)
            memory_exhausted();
        memory_prefer_huge_pages(made, BLOCK_BYTES);
    }
    framebuffer->used += size;
    return framebuffer->blocks[block] + offset;
}

/* One of a quad's pixels in the image. Past the image's edge, it is the nearest. */
INLINED uint8_t *pixel_of(const struct image *image, int x, int y, int pixel, size_t size)
{
    int column = 2 * x + pixel % 2, row = image->height - 1 - 2 * y - pixel / 2;
    column = column < image->width ? column : image->width - 1;
    return image->pixels + ((size_t)(row > 0 ? row : 0) * (size_t)image->width + (size_t)column) * size;
}

INLINED void copy_background(const struct framebuffer *framebuffer, struct tile *tile, int left, int bottom,
                             size_t size)
{
    char *to = tile->colours;
    for (int quad = 0; quad < TILE_QUADS; quad++) {
        char pixels[QUAD_PIXELS * sizeof(float4)];
        for (int pixel = 0; pixel < QUAD_PIXELS; pixel++)
            memcpy(pixels + (size_t)pixel * size,
                   pixel_of(framebuffer->image, left + quad % TILE_SIDE, bottom + quad / TILE_SIDE, pixel, size), size);
        for (int sample = 0; sample < framebuffer->samples; sample++, to += QUAD_PIXELS * size)
            memcpy(to, pixels, QUAD_PIXELS * size);
    }
}

static void copy_depths(const struct framebuffer *framebuffer, struct tile *tile, int left, int bottom)
{
    for (int quad = 0; quad < TILE_QUADS; quad++) {
        for (int pixel = 0; pixel < QUAD_PIXELS; pixel++) {
            const float *depths = (const float *)pixel_of(framebuffer->image, left + quad % TILE_SIDE,
                                                          bottom + quad / TILE_SIDE, pixel, sizeof(float4));
            for (int sample = 0; sample < framebuffer->samples; sample++)
                tile->depths[quad * framebuffer->samples + sample][pixel] = depths[sample];
        }
    }
    memset(tile->colours, 0, (size_t)framebuffer->samples * TILE_QUADS * QUAD_PIXELS * sizeof(float4));
}

VECTORISED static void clear_tile(const struct framebuffer *framebuffer, struct tile *tile, int left, int bottom)
{
    float4 *depths = tile->depths;
    int4 *triangles = tile->triangles;
    for (int i = 0, count = TILE_QUADS * framebuffer->samples; i < count; i++) {
        depths[i] = float4_splat(1);
        triangles[i] = (int4){0} + NO_TRIANGLE;
    }
    if (framebuffer->colourless)
        return;
    if (framebuffer->over_depths)
        copy_depths(framebuffer, tile, left, bottom);
    else if (framebuffer->image->format == IMAGE_8_BIT)
        copy_background(framebuffer, tile, left, bottom, sizeof(uint32_t));
    else
        copy_background(framebuffer, tile, left, bottom, sizeof(float4));
}

struct tile *framebuffer_make_tile(struct framebuffer *framebuffer, int x, int y)
{
    size_t samples = (size_t)framebuffer->samples * TILE_QUADS * QUAD_PIXELS;
    struct tile *tile = allocate(framebuffer, sizeof *tile);
    *tile = (struct tile){0};
    tile->depths = allocate(framebuffer, samples * sizeof(float));
    tile->triangles = allocate(framebuffer, samples * sizeof(int32_t));
    tile->colours =
        framebuffer->colourless ? NULL : allocate(framebuffer, samples * image_pixel_size(framebuffer->image));
    clear_tile(framebuffer, tile, x & -TILE_SIDE, y & -TILE_SIDE);
    return framebuffer->tiles[(y >> TILE_SHIFT) * framebuffer->columns + (x >> TILE_SHIFT)] = tile;
}

/* In floats, so that a half rounds as it does in resolve.frag. */
INLINED uint4 mean_bytes(const uint4 *samples)
{
    if (!int4_or_lanes((int4)((samples[0] ^ samples[1]) | (samples[0] ^ samples[2]) | (samples[0] ^ samples[3]))))
        return samples[0];
    uint4 mean = {0};
    for (int shift = 0; shift < 32; shift += 8) {
        float4 sum = {0};
        for (int sample = 0; sample < MOST_SAMPLES; sample++)
            sum += __builtin_convertvector((int4)(samples[sample] >> shift & 255), float4) * (1.0F / 255);
        mean |= (uint4)float4_to_levels(sum / MOST_SAMPLES, UINT8_MAX) << shift;
    }
    return mean;
}

INLINED void store_quad(const struct image *image, int x, int y, const void *pixels, size_t size)
{
    for (int pixel = 0; pixel < QUAD_PIXELS; pixel++)
        if (2 * x + pixel % 2 < image->width && 2 * y + pixel / 2 < image->height)
            memcpy(pixel_of(image, x, y, pixel, size), (const char *)pixels + (size_t)pixel * size, size);
}

VECTORISED static void resolve_tile(const struct tile *tile, struct image image, int samples, int left, int bottom)
{
    for (ptrdiff_t quad = 0; quad < TILE_QUADS; quad++) {
        int x = left + (int)quad % TILE_SIDE, y = bottom + (int)quad / TILE_SIDE;
        if (image.format == IMAGE_8_BIT) {
            const uint4 *colours = (const uint4 *)tile->colours + quad * samples;
            uint4 mean = samples == 1 ? *colours : mean_bytes(colours);
            mean |= image.opaque ? htole32(0xff000000) : 0;
            store_quad(&image, x, y, &mean, sizeof(uint32_t));
            continue;
        }
        const float4 *colours = (const float4 *)tile->colours + quad * samples * QUAD_PIXELS;
        float4 mean[QUAD_PIXELS];
        for (int pixel = 0; pixel < QUAD_PIXELS; pixel++, colours++) {
            mean[pixel] = samples == 1 ? colours[0] : ((colours[0] + colours[4]) + (colours[8] + colours[12])) / 4;
            mean[pixel][3] = image.opaque ? 1 : mean[pixel][3];
        }
        store_quad(&image, x, y, mean, sizeof(float4));
    }
}

void framebuffer_resolve(const struct framebuffer *framebuffer, bool opaque)
{
    struct image image = *framebuffer->image;
    image.opaque = opaque;
    for (int y = 0; y < framebuffer->rows * TILE_SIDE; y += TILE_SIDE) {
        for (int x = 0; x < framebuffer->columns * TILE_SIDE; x += TILE_SIDE) {
            const struct tile *tile = framebuffer_tile(framebuffer, x, y);
            if (tile)
                resolve_tile(tile, image, framebuffer->samples, x, y);
        }
    }
}

void framebuffer_finish(struct framebuffer *framebuffer)
{
    for (size_t i = 0; i < framebuffer->block_count; i++)
        free(framebuffer->blocks[i]);
    free(framebuffer->blocks);
    free(framebuffer->tiles);
    *framebuffer = (struct framebuffer){0};
}

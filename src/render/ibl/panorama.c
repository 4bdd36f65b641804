#include "render/ibl/panorama.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "image/colour.h"
#include "image/cubemap.h"

struct panorama panorama_create(int height, struct arena *arena)
{
    struct panorama panorama = {height};
    for (int c = 0; c < 3; c++)
        panorama.planes[c] = arena_zeroed(arena, panorama_cells(&panorama), sizeof(float));
    return panorama;
}

/* The height above the equator, at a share of the way from pole to pole. */
static double height_at(double share)
{
    return cos(fmin(fmax(share, 0), 1) * M_PI);
}

double panorama_solid_angle(int height, int row)
{
    return (height_at((row - 0.5) / height) - height_at((row + 0.5) / height)) * M_PI / height;
}

/* For an image with so many texels from pole to pole. */
static int height_for(int texels)
{
    int height = 2 * PANORAMA_LEAST_HEIGHT;
    while (height < PANORAMA_MOST_HEIGHT && 2 * height <= 3 * texels / 2)
        height *= 2;
    return height;
}

/* Fills `out` with a row's radiance. NaN and what is below zero count as no light. */
static void read_row(const struct image *image, int y, const float levels[256], float (*out)[4])
{
    const uint8_t *bytes = image_at(image, 0, y);
    for (int i = 0; i < 4 * image->width; i++) {
        float value = image->format == IMAGE_8_BIT    ? levels[bytes[i]]
                      : image->format == IMAGE_16_BIT ? colour_to_linear((float)((const uint16_t *)bytes)[i] / 65535)
                                                      : ((const float *)bytes)[i];
        out[i / 4][i % 4] = value > 0 ? value < 1e20F ? value : 1e20F : 0;
    }
}

/* Each cell takes the mean of the texels under it. The first cell straddles the image's two ends. */
static void resample_row(float (*texels)[4], int texel_count, float (*cells)[4], int cell_count)
{
    memset(cells, 0, (size_t)cell_count * sizeof *cells);
    /* In units that make both a texel and half a cell whole. */
    int64_t texel_size = 2 * (int64_t)cell_count, cell_size = 2 * (int64_t)texel_count, at = 0;
    for (int texel = 0, cell = 0; texel < texel_count;) {
        int64_t texel_end = (texel + 1) * texel_size, cell_end = cell * cell_size + cell_size / 2;
        int64_t end = texel_end < cell_end ? texel_end : cell_end;
        float share = (float)(end - at) / (float)cell_size;
        for (int c = 0; c < 4; c++)
            cells[cell < cell_count ? cell : 0][c] += share * texels[texel][c];
        at = end;
        texel += end == texel_end;
        cell += end == cell_end;
    }
}

static void add_panorama(struct panorama *out, const struct image *image, const float levels[256])
{
    int height = out->height, width = 2 * height;
    float(*texels)[4] = memory_resize(NULL, (size_t)image->width + (size_t)width, sizeof *texels);
    float(*cells)[4] = texels + image->width;
    for (int y = 0; y < image->height; y++) {
        read_row(image, y, levels, texels);
        resample_row(texels, image->width, cells, width);
        double top = (double)y / image->height, bottom = (y + 1.0) / image->height;
        for (int row = (int)lround(top * height); row <= lround(bottom * height); row++) {
            double overlap = height_at(fmax(top, (row - 0.5) / height)) - height_at(fmin(bottom, (row + 0.5) / height));
            float share = (float)(overlap * M_PI / height / panorama_solid_angle(height, row));
            for (int c = 0; c < 3; c++) {
                float *values = panorama_row(out, c, row);
                for (int x = 0; x < width; x++)
                    values[x] += share * cells[x][c];
            }
        }
    }
    free(texels);
}

/* Shares a texel among the nearest cells of two rows. Towards the poles cells narrow, so it takes in more of them. */
static void splat(struct panorama *out, float *weights, const float direction[3], const float radiance[3])
{
    const float pi = (float)M_PI;
    int height = out->height, width = 2 * height;
    float ring = sqrtf(direction[0] * direction[0] + direction[2] * direction[2]);
    float length = sqrtf(ring * ring + direction[1] * direction[1]), solid_angle = 1 / (length * length * length);
    float x = (atan2f(direction[0], -direction[2]) / pi + 3) * (float)height;
    float y = fminf(atan2f(ring, direction[1]) / pi * (float)height, (float)height - 1e-3F);
    float reach = fminf(length / ring, (float)height);
    for (int row = (int)y; row <= (int)y + 1; row++) {
        for (int column = (int)(x - reach) + 1; (float)column < x + reach; column++) {
            float weight = solid_angle * (1 - fabsf((float)row - y)) * (reach - fabsf((float)column - x));
            size_t cell = (size_t)row * (size_t)width + (size_t)(column % width);
            weights[cell] += weight;
            for (int c = 0; c < 3; c++)
                out->planes[c][cell] += weight * radiance[c];
        }
    }
}

/* A texel larger than a cell is added in parts. */
static void add_faces(struct panorama *out, const struct image faces[CUBE_FACES], const float levels[256])
{
    size_t cells = panorama_cells(out);
    int parts = (out->height * 2 / 3 - 1) / faces->width + 1, side = faces->width * parts;
    float *weights = memory_zeroed(cells, sizeof *weights);
    float(*texels)[4] = memory_resize(NULL, (size_t)faces->width, sizeof *texels);
    for (int face = 0; face < CUBE_FACES; face++) {
        for (int y = 0; y < side; y++) {
            read_row(&faces[face], y / parts, levels, texels);
            for (int x = 0; x < side; x++) {
                float direction[3];
                cubemap_direction(face, side, x, y, direction);
                splat(out, weights, direction, texels[x / parts]);
            }
        }
    }
    for (int c = 0; c < 3; c++)
        for (size_t cell = 0; cell < cells; cell++)
            out->planes[c][cell] /= weights[cell] + 1e-30F;
    free(texels);
    free(weights);
}

struct panorama panorama_from_images(const struct image *images, size_t count, struct arena *arena)
{
    float levels[256];
    for (int i = 0; i < 256; i++)
        levels[i] = colour_to_linear((float)i / 255);
    if (count == 1 && cubemap_is_panorama(images)) {
        struct panorama out = panorama_create(height_for(images->height), arena);
        add_panorama(&out, images, levels);
        return out;
    }
    struct image faces[CUBE_FACES];
    if (count == 1)
        cubemap_from_image(images, faces, arena);
    images = count == 1 ? faces : images;
    struct panorama out = panorama_create(height_for(images->width), arena);
    add_faces(&out, images, levels);
    return out;
}

struct panorama panorama_halve(const struct panorama *panorama, struct arena *arena)
{
    int height = panorama->height, width = 2 * height;
    struct panorama half = panorama_create(height / 2, arena);
    for (int y = 0; y <= height; y += 2) {
        /* The rows between are shared with the next. */
        double shares[3], total = 0;
        for (int i = 0; i < 3; i++)
            total += shares[i] = panorama_solid_angle(height, y + i - 1) / (i == 1 ? 1 : 2);
        for (int i = y > 0 ? 0 : 1; i < (y < height ? 3 : 2); i++) {
            float share = (float)(shares[i] / total / 4);
            for (int c = 0; c < 3; c++) {
                const float *from = panorama_row(panorama, c, y + i - 1);
                float *to = panorama_row(&half, c, y / 2);
                for (int x = 0; x < width; x += 2)
                    to[x / 2] += share * (from[x ? x - 1 : width - 1] + 2 * from[x] + from[x + 1]);
            }
        }
    }
    return half;
}

struct panorama panorama_double(const struct panorama *panorama, struct arena *arena)
{
    struct panorama doubled = panorama_create(2 * panorama->height, arena);
    int width = 2 * doubled.height;
    for (int c = 0; c < 3; c++) {
        for (int y = 0; y <= doubled.height; y++) {
            const float *above = panorama_row(panorama, c, y / 2), *below = panorama_row(panorama, c, (y + 1) / 2);
            float *values = panorama_row(&doubled, c, y);
            for (int x = 0; x < width; x++) {
                int left = x / 2, right = x + 1 < width ? (x + 1) / 2 : 0;
                values[x] = (above[left] + above[right] + below[left] + below[right]) / 4;
            }
        }
    }
    return doubled;
}

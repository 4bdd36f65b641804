#include "render/trace/film/denoise.h"

#include <string.h>

#include "base/system/vector.h"
#include "render/trace/tune.h"

/* Radii: of the pixels that are mixed, of the patches that are compared, and over which variances are smoothed. */
enum { WINDOW = 8, PATCH = 2, SMOOTHING = 1 };
_Static_assert(DENOISE_REACH == WINDOW + PATCH + SMOOTHING, "each stage reads further");

/* Planes hold a block with all that it reads. Loops run over whole rows of them, which is simpler to vectorise. */
enum { SIDE = DENOISE_BLOCK + 2 * DENOISE_REACH, CELLS = SIDE * SIDE, FIRST = DENOISE_REACH * (SIDE + 1) };

struct denoiser {
    float values[3][CELLS], albedos[3][CELLS], normals[3][CELLS];
    float light[3][CELLS]; /* the value over the albedo */
    float present[CELLS];  /* 1 where there is an albedo */
    float raw_variance[CELLS], variance[CELLS];
    float distances[CELLS], counts[CELLS], row_distances[CELLS], row_counts[CELLS];
    float value_sums[3][CELLS], albedo_sums[3][CELLS];
};

struct denoiser *denoiser_create(void)
{
    return memory_zeroed(1, sizeof(struct denoiser));
}

/* Returns whether there is any noise. */
static bool gather(struct denoiser *d, const struct film *film, int left, int top, enum layer layer)
{
    static const struct film_pixel outside;
    bool noisy = false;
    for (int i = 0; i < CELLS; i++) {
        int x = left - DENOISE_REACH + i % SIDE, y = top - DENOISE_REACH + i / SIDE;
        const struct film_pixel *pixel =
            x >= 0 && y >= 0 && x < film->area.width && y < film->area.height ? film_at(film, x, y) : &outside;
        float4 albedo = estimate_albedo(&pixel->sum, layer), value = pixel->sum.layers[layer];
        float4 normal = layer == LAYER_SHADOW ? grey(0) : unit_or(pixel->sum.normal, grey(0));
        float4 light = value / (albedo + 0.02F * max3(albedo) + 1e-6F);
        for (int c = 0; c < 3; c++) {
            d->values[c][i] = value[c];
            d->albedos[c][i] = albedo[c];
            d->light[c][i] = light[c];
            d->normals[c][i] = normal[c];
        }
        d->present[i] = max3(albedo) > 1e-4F ? 1 : 0;
        d->raw_variance[i] = d->present[i] * pixel->variances[layer] / (dot(albedo, albedo) / 3 + 1e-9F);
        noisy |= d->raw_variance[i] > 0;
    }
    return noisy;
}

static void smooth_variances(struct denoiser *d)
{
    for (int i = SIDE + 1; i < CELLS - SIDE - 1; i++) {
        float sum = 0, count = 1e-9F;
        for (int dy = -SMOOTHING; dy <= SMOOTHING; dy++) {
            for (int dx = -SMOOTHING; dx <= SMOOTHING; dx++) {
                sum += d->raw_variance[i + dy * SIDE + dx];
                count += d->present[i + dy * SIDE + dx];
            }
        }
        d->variance[i] = greater(sum / count, d->raw_variance[i] * TUNE(9, 0.5F)) * TUNE(5, 1);
    }
}

/* About exp(-x), and 0 from 8 on. */
INLINED float falloff(float x)
{
    x = greater(1 - x * 0.125F, 0);
    x *= x;
    x *= x;
    return x * x;
}

/* Adds to each pixel of the block the one that lies `offset` cells on. */
VECTORISED static void add_neighbours(struct denoiser *restrict d, int offset, float strength, float by_normal,
                                      float by_place)
{
    for (int y = -PATCH; y < DENOISE_BLOCK + PATCH; y++) {
        const int row = FIRST + y * SIDE;
        for (int p = row - PATCH; p < row + DENOISE_BLOCK + PATCH; p++) {
            int q = p + offset;
            float red = d->light[0][p] - d->light[0][q], green = d->light[1][p] - d->light[1][q],
                  blue = d->light[2][p] - d->light[2][q];
            float own = d->variance[p], other = d->variance[q];
            float distance = ((red * red + green * green + blue * blue) * (1.0F / 3) - own - lesser(own, other)) /
                             (strength * (own + other) + 1e-12F);
            d->counts[p] = d->present[p] * d->present[q];
            d->distances[p] = lesser(distance, 100) * d->counts[p];
        }
        for (int p = row; p < row + DENOISE_BLOCK; p++) {
            d->row_distances[p] = d->distances[p - 2] + d->distances[p + 2] +
                                  2 * (d->distances[p - 1] + d->distances[p + 1]) + 3 * d->distances[p];
            d->row_counts[p] =
                d->counts[p - 2] + d->counts[p + 2] + 2 * (d->counts[p - 1] + d->counts[p + 1]) + 3 * d->counts[p];
        }
    }
    for (int y = 0; y < DENOISE_BLOCK; y++) {
        const int row = FIRST + y * SIDE;
        float weights[DENOISE_BLOCK];
        for (int x = 0; x < DENOISE_BLOCK; x++) {
            const int p = row + x, q = p + offset;
            const float *distances = d->row_distances + p, *counts = d->row_counts + p;
            float distance =
                (distances[-2 * SIDE] + distances[2 * SIDE] + 2 * (distances[-SIDE] + distances[SIDE]) +
                 3 * distances[0]) /
                (counts[-2 * SIDE] + counts[2 * SIDE] + 2 * (counts[-SIDE] + counts[SIDE]) + 3 * counts[0] + 1e-9F);
            float nx = d->normals[0][p] - d->normals[0][q], ny = d->normals[1][p] - d->normals[1][q],
                  nz = d->normals[2][p] - d->normals[2][q];
            weights[x] =
                d->counts[p] * falloff(greater(distance, 0) + by_normal * (nx * nx + ny * ny + nz * nz) + by_place);
        }
        for (int c = 0; c < 3; c++) {
            for (int x = 0; x < DENOISE_BLOCK; x++) {
                d->value_sums[c][row + x] += weights[x] * d->values[c][row + x + offset];
                d->albedo_sums[c][row + x] += weights[x] * d->albedos[c][row + x + offset];
            }
        }
    }
}

static void filter(struct denoiser *d, enum layer layer)
{
    smooth_variances(d);
    memcpy(d->value_sums, d->values, sizeof d->values);
    memcpy(d->albedo_sums, d->albedos, sizeof d->albedos);
    float strength = layer == LAYER_DIFFUSE  ? TUNE(6, 0.3F)
                     : layer == LAYER_GLOSSY ? TUNE(10, 0.3F)
                     : layer == LAYER_SHADOW ? TUNE(11, 0.5F)
                                             : TUNE(12, 0.3F);
    float by_normal = layer == LAYER_DIFFUSE ? TUNE(7, 20) : layer == LAYER_GLOSSY ? TUNE(13, 50) : TUNE(14, 20);
    for (int dy = -WINDOW; dy <= WINDOW; dy++)
        for (int dx = -WINDOW; dx <= WINDOW; dx++)
            if ((dx || dy) && dx * dx + dy * dy <= WINDOW * WINDOW + WINDOW)
                add_neighbours(d, dy * SIDE + dx, strength, by_normal, (float)(dx * dx + dy * dy) * TUNE(8, 0.03F));
}

void denoise_block(struct denoiser *denoiser, const struct film *film, int left, int top,
                   struct estimate out[DENOISE_BLOCK][DENOISE_BLOCK])
{
    for (enum layer layer = 0; layer < LAYER_COUNT; layer++) {
        if (!gather(denoiser, film, left, top, layer))
            continue;
        filter(denoiser, layer);
        for (int y = 0; y < DENOISE_BLOCK; y++) {
            for (int x = 0, p = FIRST + y * SIDE; x < DENOISE_BLOCK; x++, p++) {
                for (int c = 0; denoiser->present[p] > 0 && c < 3; c++)
                    if (denoiser->albedo_sums[c][p] > 0)
                        out[y][x].layers[layer][c] =
                            denoiser->value_sums[c][p] * (denoiser->albedos[c][p] / denoiser->albedo_sums[c][p]);
            }
        }
    }
}

#include "render/trace/film/denoise.h"

#include <string.h>

#include "base/system/vector.h"

/* Radii: of the pixels that are mixed, of the patches that are compared, and over which variances are smoothed. */
enum { WINDOW = 8, PATCH = 2, SMOOTHING = 1 };
_Static_assert(DENOISE_REACH == WINDOW + PATCH + SMOOTHING, "each stage reads further");

/* What light may follow: the normal, the roughness, and the place in the picture. */
enum { SURFACE_FEATURES = 4, FEATURES = SURFACE_FEATURES + 2 };

/* A plane holds a block with all that it reads. */
enum { SIDE = DENOISE_BLOCK + 2 * DENOISE_REACH, CELLS = SIDE * SIDE, FIRST = DENOISE_REACH * (SIDE + 1) };

/* Weighted sums over the neighbours of each pixel of a row. */
struct row_sums {
    float values[3][DENOISE_BLOCK], albedos[3][DENOISE_BLOCK];
    /* For least squares, with each feature less the pixel's own. The last but one stands for 1, and the last for the
     * brightness. Only the lower triangle is kept. */
    float products[FEATURES + 2][FEATURES + 1][DENOISE_BLOCK];
};

struct denoiser {
    float values[3][CELLS], albedos[3][CELLS], features[SURFACE_FEATURES][CELLS];
    float light[3][CELLS];                       /* the value over the albedo */
    float brightness[CELLS], mean_albedo[CELLS]; /* the same, of the means of their colours */
    float present[CELLS];                        /* 1 where there is an albedo */
    float raw_variance[CELLS], variance[CELLS];
    float distances[CELLS], counts[CELLS], row_distances[CELLS], row_counts[CELLS];
    struct row_sums sums[DENOISE_BLOCK];
};

/* These were fitted to the settled pictures of seven scenes. */
static const struct strength {
    float by_noise;             /* how many times their variance two pixels may differ by */
    float by_surface, by_place; /* how fast weights fall with the squares of those differences */
    float ridge;
} strengths[LAYER_COUNT] = {
    [LAYER_DIFFUSE] = {0.45F, 4, 0.04F, 1e-3F}, [LAYER_GLOSSY] = {1.2F, 8, 0.045F, 1e-4F},
    [LAYER_SHARP] = {0.6F, 40, 0.1F, 1e-3F},    [LAYER_BACKDROP] = {0.6F, 40, 0.1F, 1e-3F},
    [LAYER_SHADOW] = {0.6F, 0, 0.04F, 1e-3F},
};

/* One pixel of a patch counts for no more than this; and the unit in which a place is a feature. */
#define MOST_DISTANCE 12
#define PLACE_SCALE 0.03F

struct denoiser *denoiser_create(void)
{
    return memory_zeroed(1, sizeof(struct denoiser));
}

static bool has_noise(const struct film *film, int left, int top, enum layer layer)
{
    for (int y = top - SMOOTHING; y < top + DENOISE_BLOCK + SMOOTHING; y++)
        for (int x = left - SMOOTHING; x < left + DENOISE_BLOCK + SMOOTHING; x++)
            if (film_or_none(film, x, y)->variances[layer] > 0)
                return true;
    return false;
}

static void gather(struct denoiser *d, const struct film *film, int left, int top, enum layer layer)
{
    for (int i = 0; i < CELLS; i++) {
        const struct film_pixel *pixel =
            film_or_none(film, left - DENOISE_REACH + i % SIDE, top - DENOISE_REACH + i / SIDE);
        float4 albedo = estimate_albedo(&pixel->sum, layer), value = pixel->sum.layers[layer];
        float4 features = pixel->sum.surface / (layer == LAYER_SHADOW ? INFINITY : pixel->sum.surface_weight + 1e-9F);
        float4 light = value / (albedo + 0.02F * max3(albedo) + 1e-6F);
        for (int c = 0; c < 3; c++) {
            d->values[c][i] = value[c];
            d->albedos[c][i] = albedo[c];
            d->light[c][i] = light[c];
        }
        for (int f = 0; f < SURFACE_FEATURES; f++)
            d->features[f][i] = features[f];
        d->present[i] = max3(albedo) > 1e-4F ? 1 : 0;
        d->mean_albedo[i] = mean3(albedo) * d->present[i];
        d->brightness[i] = mean3(value) / (mean3(albedo) + 1e-9F) * d->present[i];
        d->raw_variance[i] = d->present[i] * pixel->variances[layer] / (dot(albedo, albedo) / 3 + 1e-9F);
    }
}

/* A few samples give a poor estimate of their own variance. */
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
        d->variance[i] = greater(sum / count, d->raw_variance[i] * 0.75F);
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

INLINED float patch_sum(const float *values, ptrdiff_t step)
{
    return values[-2 * step] + values[2 * step] + 2 * (values[-step] + values[step]) + 3 * values[0];
}

/* How far each pixel is from the one `offset` cells on, past what their noise explains, summed along its patch's row.
 */
INLINED void find_distances(struct denoiser *restrict d, int offset, float by_noise)
{
    for (int y = -PATCH; y < DENOISE_BLOCK + PATCH; y++) {
        const int row = FIRST + y * SIDE;
        for (int p = row - PATCH; p < row + DENOISE_BLOCK + PATCH; p++) {
            int q = p + offset;
            float own = d->variance[p], other = d->variance[q], square = 0;
            for (int c = 0; c < 3; c++)
                square += (d->light[c][p] - d->light[c][q]) * (d->light[c][p] - d->light[c][q]);
            float distance = (square * (1.0F / 3) - own - lesser(own, other)) / (by_noise * (own + other) + 1e-12F);
            d->counts[p] = d->present[p] * d->present[q];
            d->distances[p] = lesser(distance, MOST_DISTANCE) * d->counts[p];
        }
        for (int p = row; p < row + DENOISE_BLOCK; p++) {
            d->row_distances[p] = patch_sum(d->distances + p, 1);
            d->row_counts[p] = patch_sum(d->counts + p, 1);
        }
    }
}

INLINED void add_row(const struct denoiser *restrict d, struct row_sums *restrict sums, int row, int dx, int dy,
                     const struct strength *strength)
{
    const int offset = dy * SIDE + dx;
    const float by_place = strength->by_place * (float)(dx * dx + dy * dy), by_surface = strength->by_surface;
    float weights[DENOISE_BLOCK], terms[FEATURES + 2][DENOISE_BLOCK];
    for (int x = 0, p = row; x < DENOISE_BLOCK; x++, p++) {
        float distance = patch_sum(d->row_distances + p, SIDE) / (patch_sum(d->row_counts + p, SIDE) + 1e-9F), turn = 0;
        for (int f = 0; f < SURFACE_FEATURES; f++) {
            terms[f][x] = d->features[f][p + offset] - d->features[f][p];
            turn += terms[f][x] * terms[f][x];
        }
        terms[SURFACE_FEATURES][x] = (float)dx * PLACE_SCALE;
        terms[SURFACE_FEATURES + 1][x] = (float)dy * PLACE_SCALE;
        terms[FEATURES][x] = 1;
        terms[FEATURES + 1][x] = d->brightness[p + offset];
        weights[x] = d->counts[p] * falloff(greater(distance, 0) + by_surface * turn + by_place);
    }
    for (int c = 0; c < 3; c++) {
        for (int x = 0; x < DENOISE_BLOCK; x++) {
            sums->values[c][x] += weights[x] * d->values[c][row + x + offset];
            sums->albedos[c][x] += weights[x] * d->albedos[c][row + x + offset];
        }
    }
    for (int j = 0; j <= FEATURES; j++) {
        float weighted[DENOISE_BLOCK];
        for (int x = 0; x < DENOISE_BLOCK; x++)
            weighted[x] = weights[x] * d->mean_albedo[row + x + offset] * terms[j][x];
        for (int i = j; i < FEATURES + 2; i++)
            for (int x = 0; x < DENOISE_BLOCK; x++)
                sums->products[i][j][x] += weighted[x] * terms[i][x];
    }
}

VECTORISED static void add_neighbours(struct denoiser *d, int dx, int dy, const struct strength *strength)
{
    find_distances(d, dy * SIDE + dx, strength->by_noise);
    for (int y = 0; y < DENOISE_BLOCK; y++)
        add_row(d, &d->sums[y], FIRST + y * SIDE, dx, dy, strength);
}

/* The brightness that a plane through the neighbours has at the pixel's own features, over their mean. Eliminating the
 * features from the normal equations leaves just that. The ridge keeps slopes that little supports near zero. */
static float correction(const struct row_sums *sums, int x, float ridge)
{
    float m[FEATURES + 2][FEATURES + 1];
    const float total = sums->products[FEATURES][FEATURES][x], mean = sums->products[FEATURES + 1][FEATURES][x] / total;
    for (int j = 0; j <= FEATURES; j++)
        for (int i = j; i < FEATURES + 2; i++)
            m[i][j] = sums->products[i][j][x] / total + (i == j && j < FEATURES ? ridge : 0);
    for (int k = 0; k < FEATURES; k++)
        for (int j = k + 1; j <= FEATURES; j++)
            for (int i = j; i < FEATURES + 2; i++)
                m[i][j] -= m[i][k] * m[j][k] / m[k][k];
    return mean > 0 ? clamp(m[FEATURES + 1][FEATURES] / m[FEATURES][FEATURES] / mean, 0.25F, 4) : 1;
}

void denoise_block(struct denoiser *denoiser, const struct film *film, int left, int top,
                   struct estimate out[DENOISE_BLOCK][DENOISE_BLOCK])
{
    for (enum layer layer = 0; layer < LAYER_COUNT; layer++) {
        if (!has_noise(film, left, top, layer))
            continue;
        gather(denoiser, film, left, top, layer);
        smooth_variances(denoiser);
        memset(denoiser->sums, 0, sizeof denoiser->sums);
        for (int dy = -WINDOW; dy <= WINDOW; dy++)
            for (int dx = -WINDOW; dx <= WINDOW; dx++)
                if (dx * dx + dy * dy <= WINDOW * WINDOW + WINDOW)
                    add_neighbours(denoiser, dx, dy, &strengths[layer]);
        for (int y = 0; y < DENOISE_BLOCK; y++) {
            const struct row_sums *sums = &denoiser->sums[y];
            for (int x = 0, p = FIRST + y * SIDE; x < DENOISE_BLOCK; x++, p++) {
                if (!(denoiser->present[p] * denoiser->variance[p] > 0))
                    continue;
                float factor = correction(sums, x, strengths[layer].ridge);
                for (int c = 0; c < 3; c++)
                    if (sums->albedos[c][x] > 0)
                        out[y][x].layers[layer][c] =
                            sums->values[c][x] * (denoiser->albedos[c][p] / sums->albedos[c][x]) * factor;
            }
        }
    }
}

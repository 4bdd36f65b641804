#include "render/ibl/prefilter.h"

#include <math.h>
#include <string.h>

#include "base/system/simd.h"
#include "base/system/vector.h"

/* The last level that has the least height. */
enum { LAST_SMALL_LEVEL = 4 };
_Static_assert(3 << LAST_SMALL_LEVEL == PANORAMA_LEAST_HEIGHT &&
                   3 << (PREFILTER_MOST_LEVELS - 1) == PANORAMA_MOST_HEIGHT,
               "the levels' heights are those that a panorama can have");

/* The weight of light that comes from an angle with this cosine. It falls as the angle grows. */
typedef double lobe(double cosine, double alpha);

/* The reflected lobe seen head-on, times the cosine. */
static double whole_lobe(double cosine, double alpha)
{
    double denominator = (1 + cosine) / 2 * (alpha * alpha - 1) + 1;
    return cosine / (denominator * denominator);
}

/* GGX's tail is a quarter of that of a lobe twice as wide. What is left is near to a Gaussian, which is short. */
#define TAIL_SHARE 0.25F

static double lobe_without_tail(double cosine, double alpha)
{
    double sigma = 1.27 * alpha; /* 1.4, less the blur of halving and of interpolating */
    return exp((cosine - 1) / (sigma * sigma)) - 0.002;
}

VECTORISED static void add_pair(float *restrict sums, const float *left, const float *right, float weight, int count)
{
    for (int x = 0; x < count; x++)
        sums[x] += weight * (left[x] + right[x]);
}

/* Adds what one row gives to row `y`, and returns the sum of the weights. `wrapped` has room for two rows. */
static double add_row(const struct panorama *from, int row, const struct panorama *to, int y, lobe *weigh, double alpha,
                      float *wrapped)
{
    int height = from->height, width = 2 * height, reach = 0;
    double step = M_PI / height, both_cos = cos(y * step) * cos(row * step), both_sin = sin(y * step) * sin(row * step);
    double solid_angle = panorama_solid_angle(height, row), total = 0;
    float weights[PANORAMA_MOST_HEIGHT + 1];
    for (; reach <= height; reach++) {
        /* The first and the last are added twice. */
        double weight =
            weigh(both_cos + both_sin * cos(reach * step), alpha) * solid_angle / (reach && reach < height ? 1 : 2);
        if (weight <= 0)
            break;
        weights[reach] = (float)weight;
        total += 2 * weight;
    }
    for (int c = 0; reach > 0 && c < 3; c++) {
        const float *values = panorama_row(from, c, row);
        float *middle = wrapped + height;
        memcpy(middle - (reach - 1), values + width - (reach - 1), (size_t)(reach - 1) * sizeof *values);
        memcpy(middle, values, (size_t)width * sizeof *values);
        memcpy(middle + width, values, (size_t)(reach - 1) * sizeof *values);
        for (int shift = 0; shift < reach; shift++)
            add_pair(panorama_row(to, c, y), middle - shift, middle + shift, weights[shift], width);
    }
    return total;
}

static struct panorama convolve(const struct panorama *from, lobe *weigh, double alpha, struct arena *arena)
{
    int height = from->height, reach = 0;
    while (reach < height && weigh(cos((reach + 1) * M_PI / height), alpha) > 0)
        reach++;
    struct panorama to = panorama_create(height, arena);
    float *wrapped = arena_zeroed(arena, 4 * (size_t)height, sizeof *wrapped);
    for (int y = 0; y <= height; y++) {
        double total = 0;
        for (int row = y > reach ? y - reach : 0; row <= y + reach && row <= height; row++)
            total += add_row(from, row, &to, y, weigh, alpha, wrapped);
        for (int c = 0; c < 3; c++)
            for (int x = 0; x < 2 * height; x++)
                panorama_row(&to, c, y)[x] /= (float)total;
    }
    return to;
}

struct prefiltered prefilter_convolve(const struct panorama *panorama, struct arena *arena)
{
    int last = LAST_SMALL_LEVEL + ilogb((double)panorama->height / PANORAMA_LEAST_HEIGHT);
    struct prefiltered out = {.count = last + 1};
    struct panorama *levels = out.levels;
    levels[last] = *panorama;
    for (int i = last - 1; i >= 0; i--)
        levels[i] = i < LAST_SMALL_LEVEL ? levels[i + 1] : panorama_halve(&levels[i + 1], arena);
    for (int i = 0; i <= LAST_SMALL_LEVEL; i++)
        levels[i] = convolve(&levels[i], whole_lobe, ldexp(1, -i), arena);
    for (int i = LAST_SMALL_LEVEL + 1; i < last; i++) {
        struct panorama tail = panorama_double(&levels[i - 1], arena);
        levels[i] = convolve(&levels[i], lobe_without_tail, ldexp(1, -i), arena);
        for (int c = 0; c < 3; c++)
            for (size_t cell = 0; cell < panorama_cells(&tail); cell++)
                levels[i].planes[c][cell] += TAIL_SHARE * (tail.planes[c][cell] - levels[i].planes[c][cell]);
    }
    return out;
}

/* Three mantissas of 9 bits, and their exponent. Light past the format's range keeps its hue. */
INLINED uint32_t pack_rgb9_e5(float red, float green, float blue)
{
    const float most = 511 * 0x1p7F, least = 0x1p-16F;
    float largest = red > green ? red : green;
    largest = largest > blue ? largest : blue;
    float cut = largest > most ? most / largest : 1;
    union {
        float real;
        uint32_t bits;
    } top = {largest * cut > least ? largest * cut : least}, scale;
    uint32_t exponent = (top.bits + (1 << 14)) >> 23; /* after rounding to 9 bits */
    scale.bits = (127 + 8 + 127 - exponent) << 23;
    scale.real *= cut;
    return (uint32_t)(int32_t)(red * scale.real + 0.5F) | (uint32_t)(int32_t)(green * scale.real + 0.5F) << 9 |
           (uint32_t)(int32_t)(blue * scale.real + 0.5F) << 18 | (exponent - 127 + 16) << 27;
}

VECTORISED static void pack_row(const struct panorama *level, int y, uint32_t *restrict out)
{
    const float *red = panorama_row(level, 0, y), *green = panorama_row(level, 1, y), *blue = panorama_row(level, 2, y);
    int width = 2 * level->height;
    for (int x = 0; x < width; x++)
        out[x] = pack_rgb9_e5(red[x], green[x], blue[x]);
    out[width] = out[0];
}

struct image prefilter_pack(const struct prefiltered *prefiltered, struct arena *arena)
{
    const struct panorama *levels = prefiltered->levels;
    struct image image = {2 * levels[prefiltered->count - 1].height + 1};
    for (int i = 0; i < prefiltered->count; i++)
        image.height += levels[i].height + 1;
    image.data = arena_zeroed(arena, image_bytes(&image), 1);
    for (int i = 0, top = 0; i < prefiltered->count; i++)
        for (int y = 0; y <= levels[i].height; y++)
            pack_row(&levels[i], y, (uint32_t *)image_at(&image, 0, top++));
    return image;
}

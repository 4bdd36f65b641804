#include "image/alpha.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/system/vector.h"
#include "image/colour.h"

static void *allocate(size_t count, size_t size)
{
    void *block = memory_resize(NULL, count, size);
    memory_prefer_huge_pages(block, count * size);
    return block;
}

/* A source, stretched to the size of the larger. White if there is none. */
static struct image copy_at(const struct image *image, struct size size, bool nearest)
{
    struct image copy = {size.width, size.height, .format = image ? image->format : IMAGE_8_BIT};
    copy.data = allocate(image_area(&copy), image_pixel_size(&copy));
    if (!image)
        memset(copy.data, UINT8_MAX, image_bytes(&copy));
    else if (image->width == size.width && image->height == size.height)
        memcpy(copy.data, image->data, image_bytes(&copy));
    else
        image_resample(image, nearest, false, &copy);
    return copy;
}

VECTORISED static void multiply_levels(uint16_t *restrict alphas, const uint8_t *texels, size_t count, bool brightness)
{
    for (size_t i = 0; i < count; i++) {
        const uint8_t *texel = texels + i * 4;
        unsigned most = texel[0] > texel[1] ? texel[0] : texel[1];
        most = !brightness ? UINT8_MAX : most > texel[2] ? most : texel[2];
        alphas[i] = (uint16_t)(alphas[i] * (most * texel[3]) / (UINT8_MAX * UINT8_MAX));
    }
}

static void multiply_alpha(uint16_t *alphas, const struct image *image, bool brightness)
{
    if (image->format == IMAGE_8_BIT)
        multiply_levels(alphas, image->pixels, image_area(image), brightness);
    for (int y = 0; image->format != IMAGE_8_BIT && y < image->height; y++) {
        for (int x = 0; x < image->width; x++, alphas++) {
            float texel[4];
            image_get(image, x, y, texel);
            float factor = texel[3] * (brightness ? fmaxf(texel[0], fmaxf(texel[1], texel[2])) : 1);
            *alphas = (uint16_t)lroundf((float)*alphas * fminf(fmaxf(factor, 0), 1));
        }
    }
}

/* In 65535ths. The caller frees them. */
static uint16_t *find_alphas(const struct image *const sources[2], struct size size, bool nearest)
{
    size_t count = (size_t)size.width * (size_t)size.height;
    uint16_t *alphas = memset(allocate(count, sizeof *alphas), UINT8_MAX, count * sizeof *alphas);
    for (int i = 0; i < 2; i++) {
        const struct image *source = sources[i];
        if (!source || (i == 0 && source->opaque))
            continue;
        bool fits = source->width == size.width && source->height == size.height;
        struct image stretched = fits ? (struct image){0} : copy_at(source, size, nearest);
        multiply_alpha(alphas, fits ? source : &stretched, i == 1);
        image_finish(&stretched);
    }
    return alphas;
}

static void weigh_levels(uint8_t *texels, const uint16_t *weights, size_t count)
{
    enum { LEVELS = UINT8_MAX + 1 };
    float lights[LEVELS];
    for (int level = 0; level < LEVELS; level++)
        lights[level] = colour_to_linear((float)level / UINT8_MAX) / UINT8_MAX;
    /* Each level times each weight. A weight's row is made when it is first needed. */
    uint8_t(*products)[LEVELS] = memory_zeroed(LEVELS, LEVELS);
    for (uint8_t *texel = texels; texel < texels + count * 4; texel += 4, weights++) {
        unsigned weight = (*weights + 128U) / 257;
        uint8_t *row = products[weight];
        if (!weight)
            memset(texel, 0, 4);
        texel[3] = (uint8_t)weight;
        if (!weight || weight == UINT8_MAX)
            continue;
        for (int level = 0; !row[UINT8_MAX] && level < LEVELS; level++)
            row[level] = (uint8_t)lroundf(UINT8_MAX * colour_from_linear(lights[level] * (float)weight));
        for (int c = 0; c < 3; c++)
            texel[c] = row[texel[c]];
    }
    free(products);
}

static void weigh(struct image *image, const uint16_t *weights)
{
    if (image->format == IMAGE_8_BIT)
        weigh_levels(image->pixels, weights, image_area(image));
    for (int y = 0; image->format != IMAGE_8_BIT && y < image->height; y++) {
        for (int x = 0; x < image->width; x++, weights++) {
            float texel[4], alpha = (float)*weights / UINT16_MAX;
            image_get(image, x, y, texel);
            for (int c = 0; alpha < 1 && c < 3; c++)
                texel[c] = image->format == IMAGE_FLOAT ? texel[c] * alpha
                                                        : colour_from_linear(colour_to_linear(texel[c]) * alpha);
            texel[3] = alpha;
            image_set(image, x, y, texel);
        }
    }
}

/* The share of a triangle in which what is interpolated from its corners is not negative. */
static float share_of_triangle(float a, float b, float c)
{
    if ((a >= 0) == (b >= 0) && (a >= 0) == (c >= 0))
        return a >= 0 ? 1.0F : 0.0F;
    float lone = (a >= 0) == (b >= 0) ? c : (a >= 0) == (c >= 0) ? b : a;
    float first = lone == a ? b : a, second = lone == c ? b : c;
    float corner = lone * lone / ((lone - first) * (lone - second));
    return lone >= 0 ? corner : 1 - corner;
}

/* Of the middle texel of nine, as a fan of eight triangles. */
static float share_of_texel(float values[3][3])
{
    float sum = 0, middle = values[1][1];
    for (int y = 0; y < 3; y += 2) {
        for (int x = 0; x < 3; x += 2) {
            float corner = (middle + values[1][x] + values[y][1] + values[y][x]) / 4;
            sum += share_of_triangle(middle, (middle + values[1][x]) / 2, corner) +
                   share_of_triangle(middle, (middle + values[y][1]) / 2, corner);
        }
    }
    return sum / 8;
}

/* One texel past an edge, mirroring and clamping are the same. */
static int neighbour(int at, int size, enum wrap wrap)
{
    return at < 0 ? (wrap == WRAP_REPEAT ? size - 1 : 0) : at < size ? at : wrap == WRAP_REPEAT ? 0 : size - 1;
}

/* A clear texel that the test's edge runs through takes the colour of its most opaque neighbour. */
static uint16_t cover_texel(struct image *image, const uint16_t *alphas, const int columns[3], const int rows[3],
                            float threshold)
{
    float values[3][3];
    int most = 4;
    for (int i = 0; i < 9; i++)
        values[i / 3][i % 3] =
            (float)alphas[(size_t)rows[i / 3] * (size_t)image->width + (size_t)columns[i % 3]] - threshold;
    for (int i = 0; values[1][1] < -threshold / 2 && i < 9; i++)
        most = values[i / 3][i % 3] >= 0 && values[i / 3][i % 3] > values[most / 3][most % 3] ? i : most;
    if (most != 4)
        memcpy(image_at(image, columns[1], rows[1]), image_at(image, columns[most % 3], rows[most / 3]),
               image_pixel_size(image));
    /* One that passes at its centre keeps a level of weight, and so its colour. */
    return (uint16_t)fmaxf(share_of_texel(values) * UINT16_MAX + 0.5F, values[1][1] >= 0 ? 257 : 0);
}

/* Of a row between two others: whether each texel passes, and how many do in each column. */
VECTORISED static void test_row(const uint16_t *above, const uint16_t *own, const uint16_t *below, size_t width,
                                uint16_t threshold, uint16_t *restrict coverage, uint8_t *restrict passes)
{
    for (size_t x = 0; x < width; x++) {
        passes[x] = (uint8_t)((above[x] >= threshold) + (own[x] >= threshold) + (below[x] >= threshold));
        coverage[x] = own[x] >= threshold ? UINT16_MAX : 0;
    }
}

/* The share of each texel that passes. The caller frees them. */
static uint16_t *find_coverage(struct image *image, const uint16_t *alphas, unsigned threshold,
                               const struct sampling *sampling)
{
    size_t width = (size_t)image->width;
    uint16_t *coverage = allocate(image_area(image), sizeof *coverage);
    uint8_t *passes = memory_zeroed(width + 2, 1); /* in each column of three, and in one past each end */
    for (int y = 0; y < image->height; y++) {
        const int rows[] = {neighbour(y - 1, image->height, sampling->wrap[1]), y,
                            neighbour(y + 1, image->height, sampling->wrap[1])};
        uint16_t *out = coverage + (size_t)y * width;
        test_row(alphas + (size_t)rows[0] * width, alphas + (size_t)y * width, alphas + (size_t)rows[2] * width, width,
                 (uint16_t)threshold, out, passes + 1);
        passes[0] = passes[1 + neighbour(-1, image->width, sampling->wrap[0])];
        passes[width + 1] = passes[1 + neighbour(image->width, image->width, sampling->wrap[0])];
        for (int x = 0; sampling->magnify != FILTER_NEAREST && x < image->width; x++) {
            int count = passes[x] + passes[x + 1] + passes[x + 2];
            if (count == 0 || count == 9)
                continue;
            const int columns[] = {neighbour(x - 1, image->width, sampling->wrap[0]), x,
                                   neighbour(x + 1, image->width, sampling->wrap[0])};
            out[x] = cover_texel(image, alphas, columns, rows, (float)threshold);
        }
    }
    free(passes);
    return coverage;
}

VECTORISED static bool varies(const uint16_t *alphas, size_t count, const unsigned *threshold)
{
    uint16_t least = UINT16_MAX, most = 0;
    for (size_t i = 0; i < count; i++) {
        least = alphas[i] < least ? alphas[i] : least;
        most = alphas[i] > most ? alphas[i] : most;
    }
    return threshold ? least < *threshold && most >= *threshold : least < most;
}

void alpha_premultiply(const struct image *colour, const struct image *opacity, const struct image *emission,
                       const struct alpha_test *test, struct image *out)
{
    const struct image *larger = !opacity || (colour && image_area(colour) >= image_area(opacity)) ? colour : opacity;
    larger = emission && image_area(emission) > image_area(larger) ? emission : larger;
    struct size size = {larger->width, larger->height};
    bool nearest = test && test->sampling.magnify == FILTER_NEAREST;
    uint16_t *weights = find_alphas((const struct image *[]){colour, opacity}, size, nearest);
    unsigned threshold = test ? (unsigned)ceilf(fminf(fmaxf(test->cutoff, 0), 2) * UINT16_MAX) : 0;
    if (!varies(weights, image_area(larger), test ? &threshold : NULL)) {
        free(weights);
        return;
    }
    *out = copy_at(emission ? emission : colour, size, nearest);
    if (test) {
        uint16_t *coverage = find_coverage(out, weights, threshold, &test->sampling);
        free(weights);
        weights = coverage;
    }
    weigh(out, weights);
    free(weights);
}

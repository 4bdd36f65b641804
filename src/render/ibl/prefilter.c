#include "render/ibl/prefilter.h"

#include "base/system/vector.h"
#include "image/colour.h"
#include "image/cubemap.h"
#include "model/maths.h"

enum { ROWS = PREFILTER_ROWS, COLUMNS = PREFILTER_COLUMNS };

/* Shares a texel's power among the four nearest cells, which keeps its direction. `u` and `v` run from 0 to 1. */
static void add_power(struct power_map *map, float u, float v, const float radiance[3], float solid_angle)
{
    float x = u * COLUMNS + (COLUMNS - 0.5F), y = glm_clamp(v * ROWS - 0.5F, 0, ROWS - 1.001F);
    int left = (int)x, top = (int)y;
    float across = x - (float)left, down = y - (float)top;
    for (int c = 0; c < 3; c++) {
        float power = radiance[c] * solid_angle;
        for (int row = 0; row < 2; row++) {
            float *cells = map->cells[c][top + row], share = power * (row ? down : 1 - down);
            cells[left % COLUMNS] += share * (1 - across);
            cells[(left + 1) % COLUMNS] += share * across;
        }
    }
}

/* NaN and what is below zero count as no light. */
static void read_radiance(const struct image *image, int x, int y, const float levels[256], float out[4])
{
    if (image->format != IMAGE_8_BIT)
        image_get(image, x, y, out);
    for (int c = 0; c < 3; c++)
        out[c] = image->format == IMAGE_8_BIT    ? levels[image_at(image, x, y)[c]]
                 : image->format == IMAGE_16_BIT ? colour_to_linear(out[c])
                 : out[c] > 0                    ? out[c] < 1e20F ? out[c] : 1e20F
                                                 : 0;
}

/* A texel larger than a cell is added in parts. */
static void add_panorama(struct power_map *map, const struct image *image, const float levels[256])
{
    int parts = (ROWS - 1) / image->height + 1, width = image->width * ((COLUMNS - 1) / image->width + 1),
        height = image->height * parts;
    for (int y = 0; y < height; y++) {
        float v = ((float)y + 0.5F) / (float)height,
              solid_angle = sinf(v * GLM_PIf) * 2 * GLM_PIf * GLM_PIf / (float)width / (float)height;
        for (int x = 0, across = width / image->width; x < width; x++) {
            float radiance[4];
            read_radiance(image, across > 1 ? x / across : x, y / parts, levels, radiance);
            add_power(map, 1 - ((float)x + 0.5F) / (float)width, v, radiance, solid_angle);
        }
    }
}

static void add_face(struct power_map *map, const struct image *image, int face, const float levels[256])
{
    int parts = (ROWS - 1) / image->width + 1, side = image->width * parts;
    for (int y = 0; y < side; y++) {
        for (int x = 0; x < side; x++) {
            vec3s direction;
            float radiance[4];
            cubemap_direction(face, side, x, y, direction.raw);
            read_radiance(image, x / parts, y / parts, levels, radiance);
            float length = glms_vec3_norm(direction);
            add_power(map, atan2f(direction.x, direction.z) / (2 * GLM_PIf), acosf(direction.y / length) / GLM_PIf,
                      radiance, 4 / ((float)side * (float)side * length * length * length));
        }
    }
}

bool prefilter_gather(struct power_map *map, const struct texture *texture, struct assets *assets, struct error *err)
{
    float levels[256];
    for (int i = 0; i < 256; i++)
        levels[i] = colour_to_linear((float)i / 255);
    struct image faces[CUBE_FACES];
    for (size_t i = 0; i < texture->bitmap_count; i++) {
        const struct image *image = assets_image(assets, &texture->bitmaps[i], texture->place, err);
        if (!image)
            return false;
        faces[i] = *image;
    }
    if (!texture->cube && cubemap_is_panorama(faces)) {
        add_panorama(map, faces, levels);
        return true;
    }
    struct arena arena = {0};
    if (!texture->cube)
        cubemap_from_image(&(struct image){faces->width, faces->height, faces->opaque, faces->format, {faces->data}},
                           faces, &arena);
    for (int face = 0; face < CUBE_FACES; face++)
        add_face(map, &faces[face], face, levels);
    arena_finish(&arena);
    return true;
}

static float row_angle(int row)
{
    return ((float)row + 0.5F) * GLM_PIf / ROWS;
}

double prefilter_sun_share(const struct power_map *map)
{
    enum { SPAN = 4 }; /* cells: about 11 degrees */
    double total = 0, most = 0;
    for (int top = 0; top < ROWS; top++) {
        double columns[COLUMNS] = {0};
        for (int x = 0; x < COLUMNS; x++) {
            for (int i = 0; i < 3 * SPAN; i++)
                columns[x] += top + i / 3 < ROWS ? map->cells[i % 3][top + i / 3][x] : 0;
            total += map->cells[0][top][x] + map->cells[1][top][x] + map->cells[2][top][x];
        }
        int span = (int)fminf(SPAN / sinf(row_angle(top)), COLUMNS); /* cells narrow towards the poles */
        for (int left = 0; left < COLUMNS; left++) {
            double sum = 0;
            for (int x = left; x < left + span; x++)
                sum += columns[x % COLUMNS];
            most = fmax(most, sum);
        }
    }
    return total > 0 ? most / total : 0;
}

/* GGX's reflected lobe seen head-on, times the cosine, for each difference in longitude between two rows. */
VECTORISED static float fill_kernel(float *restrict kernel, const float *restrict cosines, float alpha2, float both_cos,
                                    float both_sin)
{
    float sum = 0;
    for (int x = 0; x < COLUMNS; x++) {
        float cosine = both_cos + both_sin * cosines[x], denominator = (1 + cosine) / 2 * (alpha2 - 1) + 1;
        kernel[x] = (cosine > 0 ? cosine : 0) / (denominator * denominator);
    }
    for (int x = 0; x < COLUMNS; x++)
        sum += kernel[x];
    return sum;
}

/* `twice` is a row of powers, and the same again. */
VECTORISED static void convolve_row(float *restrict sums, const float *restrict twice, const float *restrict kernel)
{
    typedef float float8 __attribute__((vector_size(32), aligned(4), may_alias));
    enum { RUN = 8 }; /* vectors of sums that stay in registers */
    for (int first = 0; first < COLUMNS; first += 8 * RUN) {
        float8 run[RUN] = {0};
        for (int shift = 0; shift < COLUMNS; shift++) {
            const float8 *powers = (const float8 *)(twice + first + shift);
            float weight = kernel[shift];
            for (int x = 0; weight > 0 && x < RUN; x++)
                run[x] += weight * powers[x];
        }
        for (int x = 0; x < RUN; x++)
            ((float8 *)(sums + first))[x] += run[x];
    }
}

struct image prefilter_convolve(const struct power_map *map, struct arena *arena)
{
    struct image bands = {COLUMNS, ROWS * PREFILTER_BANDS, true, IMAGE_FLOAT};
    bands.data = arena_zeroed(arena, image_bytes(&bands), 1);
    float(*twice)[ROWS][2 * COLUMNS] = arena_zeroed(arena, 3, sizeof *twice), cosines[COLUMNS], kernel[COLUMNS];
    for (int x = 0; x < 2 * COLUMNS; x++) {
        cosines[x % COLUMNS] = cosf((float)x * 2 * GLM_PIf / COLUMNS);
        for (int i = 0; i < 3 * ROWS; i++)
            twice[i / ROWS][i % ROWS][x] = map->cells[i / ROWS][i % ROWS][x % COLUMNS];
    }
    for (int y = 0; y < bands.height; y++) {
        int band = y / ROWS;
        float roughness = glm_lerp(PREFILTER_FIRST_ROUGHNESS, 1, (float)band / (PREFILTER_BANDS - 1));
        float sums[3][COLUMNS] = {0}, weight = 0, own = row_angle(y % ROWS);
        for (int row = 0; row < ROWS; row++) {
            float sine = sinf(row_angle(row)), sum = fill_kernel(kernel, cosines, powf(roughness, 4),
                                                                 cosf(own) * cosf(row_angle(row)), sinf(own) * sine);
            weight += sum * sine * 2 * GLM_PIf * GLM_PIf / (ROWS * COLUMNS);
            for (int c = 0; sum > 0 && c < 3; c++)
                convolve_row(sums[c], twice[c][row], kernel);
        }
        for (int x = 0; x < COLUMNS; x++)
            image_set(&bands, x, y, (float[]){sums[0][x] / weight, sums[1][x] / weight, sums[2][x] / weight, 1});
    }
    return bands;
}

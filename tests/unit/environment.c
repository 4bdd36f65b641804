#include <math.h>

#include "image/cubemap.h"
#include "render/ibl/prefilter.h"
#include "unit.h"

/* A dim sky with one bright texel, which is sometimes at a pole or on the seam. */
static struct image make_sky(int width, int height, struct arena *arena)
{
    struct image image = {width, height, .format = IMAGE_FLOAT};
    image.data = arena_zeroed(arena, image_bytes(&image), 1);
    for (size_t i = 0; i < image_area(&image) * 4; i++)
        image.floats[i] = (float)unit_random(100) / 1000;
    int x = unit_random(3) ? (int)unit_random((uint32_t)width) : 0;
    int y = unit_random(3) ? (int)unit_random((uint32_t)height) : 0;
    image_set(&image, x, y, (float[]){(float)image_area(&image) / 4, 0, 0, 1});
    return image;
}

static double red_power(const struct panorama *panorama)
{
    double sum = 0;
    for (int y = 0; y <= panorama->height; y++)
        for (int x = 0; x < 2 * panorama->height; x++)
            sum += panorama_row(panorama, 0, y)[x] * panorama_solid_angle(panorama->height, y);
    return sum;
}

static double red_of(const struct image *levels, int x, int y)
{
    uint32_t packed = ((const uint32_t *)levels->data)[y * levels->width + x];
    return ldexp(packed & 511, (int)(packed >> 27) - 24);
}

TEST(each_level_of_any_panorama_holds_all_its_light)
{
    for (int round = 0; round < 4; round++) {
        struct arena arena = {0};
        int height = round ? 1 + (int)unit_random(100) : 260;
        struct image sky = make_sky(2 * height + (int)unit_random(2), height, &arena);
        double power = 0;
        for (int y = 0; y < sky.height; y++)
            for (int x = 0; x < sky.width; x++)
                power += *(float *)image_at(&sky, x, y) * (cos(y * M_PI / height) - cos((y + 1) * M_PI / height)) * 2 *
                         M_PI / sky.width;
        struct panorama panorama = panorama_from_images(&sky, 1, &arena);
        assert_float_equal(red_power(&panorama) / power, 1, 1e-4);

        struct prefiltered prefiltered = prefilter_convolve(&panorama, &arena);
        struct image levels = prefilter_pack(&prefiltered, &arena);
        int top = 0;
        for (int level = 0; top < levels.height; level++) {
            struct panorama read = panorama_create((int)fmax(3 << level, PANORAMA_LEAST_HEIGHT), &arena);
            for (int y = 0; y <= read.height; y++, top++) {
                for (int x = 0; x < 2 * read.height; x++)
                    panorama_row(&read, 0, y)[x] = (float)red_of(&levels, x, top);
                assert_float_equal(red_of(&levels, 2 * read.height, top), red_of(&levels, 0, top), 0);
            }
            assert_float_equal(red_power(&read) / power, 1, 0.02);
        }
        assert_int_equal(top, levels.height);
        arena_finish(&arena);
    }
}

TEST(a_panorama_of_any_cube_holds_its_light_and_has_no_gap)
{
    for (int round = 0; round < 4; round++) {
        struct arena arena = {0};
        int side = 16 + (int)unit_random(120);
        struct image faces[CUBE_FACES];
        double power = 0;
        for (int face = 0; face < CUBE_FACES; face++) {
            faces[face] = make_sky(side, side, &arena);
            for (int i = 0; i < side * side; i++) {
                float at[3];
                cubemap_direction(face, side, i % side, i / side, at);
                faces[face].floats[4 * (size_t)i + 1] = 1;
                power += faces[face].floats[4 * (size_t)i] * 4.0 / side / side /
                         pow(at[0] * at[0] + at[1] * at[1] + at[2] * at[2], 1.5);
            }
        }
        struct panorama panorama = panorama_from_images(faces, CUBE_FACES, &arena);
        assert_float_equal(red_power(&panorama) / power, 1, 0.04); /* texels fall unevenly into cells */
        for (int i = 0; i < (panorama.height + 1) * 2 * panorama.height; i++)
            assert_float_equal(panorama.planes[1][i], 1, 1e-4);
        arena_finish(&arena);
    }
}

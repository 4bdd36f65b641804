#include "image/alpha.h"

#include <math.h>

#include "unit.h"

enum { WIDTH = 7, HEIGHT = 5 };

static double bilinear_alpha(const uint8_t *pixels, double x, double y)
{
    double sum = 0, left = floor(x), top = floor(y);
    for (int down = 0; down < 2; down++)
        for (int across = 0; across < 2; across++)
            sum += (across ? x - left : 1 - (x - left)) * (down ? y - top : 1 - (y - top)) *
                   pixels[(((int)top + down + HEIGHT) % HEIGHT * WIDTH + ((int)left + across + WIDTH) % WIDTH) * 4 + 3];
    return sum / 255;
}

TEST(coverage_is_the_share_that_passes_when_magnified_and_clear_texels_give_no_colour)
{
    enum { STEPS = 32 };
    for (int round = 0; round < 40; round++) {
        uint8_t pixels[WIDTH * HEIGHT * 4] = {0, 255, 0, 255, 255, 0, 0, 0};
        for (size_t i = 8; i < sizeof pixels; i += 4) {
            pixels[i + 3] = (uint8_t)(unit_random(2) ? 0 : round % 2 ? 255 : 1 + unit_random(255));
            pixels[i + (pixels[i + 3] > 0)] = 255; /* red where it is clear, and otherwise green */
        }
        const struct alpha_test test = {(float)(5 + unit_random(90)) / 100};
        struct image made = {0};
        alpha_premultiply(&(struct image){WIDTH, HEIGHT, .pixels = pixels}, NULL, NULL, &test, &made);
        double got = 0, wanted = 0;
        for (size_t i = 0; i < image_area(&made); i++) {
            got += made.pixels[i * 4 + 3] / 255.0;
            assert_int_equal(made.pixels[i * 4], 0);
        }
        for (int y = 0; y < HEIGHT * STEPS; y++)
            for (int x = 0; x < WIDTH * STEPS; x++)
                wanted += bilinear_alpha(pixels, (x + 0.5) / STEPS, (y + 0.5) / STEPS) >= test.cutoff;
        assert_float_equal(got / (WIDTH * HEIGHT), wanted / (WIDTH * HEIGHT * STEPS * STEPS),
                           0.03); /* flat triangles stand for bilinear patches */
        image_finish(&made);
    }
}

TEST(colours_are_premultiplied_as_light_in_each_format_and_by_a_larger_opacity_map)
{
    const struct image opacity = {2, 1, .pixels = (uint8_t[]){0, 51, 0, 255, 255, 255, 255, 0}};
    const struct image colours[] = {{1, 1, .pixels = (uint8_t[]){255, 255, 255, 255}},
                                    {1, 1, .format = IMAGE_16_BIT, .shorts = (uint16_t[]){65535, 65535, 65535, 65535}},
                                    {1, 1, .format = IMAGE_FLOAT, .floats = (float[]){4, 4, 4, 1}}};
    for (size_t i = 0; i < 3; i++) {
        struct image made = {0};
        alpha_premultiply(&colours[i], NULL, NULL, NULL, &made);
        assert_null(made.data);
        alpha_premultiply(&colours[i], &opacity, NULL, NULL, &made);
        float texels[2][4];
        image_get(&made, 0, 0, texels[0]);
        image_get(&made, 1, 0, texels[1]);
        assert_float_equal(texels[0][0], made.format == IMAGE_FLOAT ? 0.8 : 0.4845, 0.002);
        assert_float_equal(texels[0][3], 0.2, 1e-4);
        assert_float_equal(texels[1][0] + texels[1][3], 0, 0);
        image_finish(&made);
    }
}

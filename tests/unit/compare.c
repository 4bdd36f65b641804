#include "compare/compare.h"

#include <math.h>
#include <string.h>

#include "unit.h"

const struct tolerance tolerance_drift = {.mode = TOLERANCE_DRIFT, .leniency = 1};

enum { WIDTH = 260, HEIGHT = 130 };

static uint8_t pixels[2][WIDTH * HEIGHT * 4];
static struct image golden = {WIDTH, HEIGHT, .pixels = pixels[0]}, actual = {WIDTH, HEIGHT, .pixels = pixels[1]};

/* A gentle gradient, with an aliased disc on its right. */
static void start(void)
{
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            bool inside = hypot(x - 190, y - 65) < 40;
            memcpy(image_at(&golden, x, y),
                   (uint8_t[]){inside ? 200 : (uint8_t)(60 + x / 4), (uint8_t)(90 + y / 4), 120, 255}, 4);
        }
    }
    memcpy(pixels[1], pixels[0], sizeof pixels[0]);
}

static void add(struct rect area, int channel, int amount)
{
    for (int y = area.y; y < area.y + area.height; y++)
        for (int x = area.x; x < area.x + area.width; x++)
            image_at(&actual, x, y)[channel] += (uint8_t)amount;
}

static struct comparison judge(struct tolerance tolerance)
{
    struct comparison comparison;
    compare_images(&golden, &actual, &tolerance, &comparison);
    comparison_finish(&comparison);
    return comparison;
}

static void assert_caught_by(const char *check)
{
    struct comparison comparison = judge(tolerance_drift);
    assert_false(comparison.match);
    assert_string_equal(comparison.reason, check);
}

static const struct rect whole = {0, 0, WIDTH, HEIGHT};

TEST(rounding_and_flipped_edge_pixels_pass)
{
    start();
    add(whole, 1, 1);
    for (int i = 0; i < 300; i++)
        add((struct rect){(int)unit_random(WIDTH), (int)unit_random(HEIGHT), 1, 1}, (int)unit_random(3),
            i % 2 ? 3 : -3);
    for (int y = 35; y < 95; y += 15) {
        int x = 190;
        while (*image_at(&golden, x, y) == 200)
            x++;
        *image_at(&actual, x, y) = 200;
    }
    struct comparison comparison = judge(tolerance_drift);
    assert_true(comparison.match);
    assert_true(comparison.max_delta > 70);
}

TEST(a_tint_or_a_change_of_alpha_alone_fails)
{
    start();
    add((struct rect){20, 20, 12, 12}, 2, 6);
    assert_caught_by("tone");
    start();
    add(whole, 3, -10);
    assert_caught_by("tone");
}

TEST(noise_and_dither_fail_though_they_average_out)
{
    for (int dither = 0; dither < 2; dither++) {
        start();
        for (int y = 0; y < HEIGHT; y++)
            for (int x = 0; x < WIDTH; x++)
                add((struct rect){x, y, 1, 1}, 2, dither ? (x + y) % 2 * 8 - 4 : (int)unit_random(9) - 4);
        assert_caught_by("grain");
    }
}

TEST(a_speck_fails_anywhere_and_is_located)
{
    for (int i = 0; i < 200; i++) {
        start();
        struct rect speck = {i < 4 ? i % 2 * (WIDTH - 2) : (int)unit_random(135),
                             i < 4 ? i / 2 * (HEIGHT - 2) : (int)unit_random(HEIGHT - 1), 2, 2};
        add(speck, i % 3, i % 2 ? 16 : -16);
        struct comparison comparison = judge(tolerance_drift);
        assert_false(comparison.match);
        assert_true(rect_intersect(comparison.worst, speck).width > 0);
    }
}

TEST(a_missing_thin_line_fails)
{
    start();
    for (int x = 10; x < 100; x++)
        image_at(&golden, x, 10 + x / 2)[1] += 24;
    assert_caught_by("detail");
}

TEST(a_shift_or_a_blur_fails)
{
    start();
    memcpy(pixels[1] + (size_t)WIDTH * 4, pixels[0], sizeof pixels[0] - (size_t)WIDTH * 4);
    assert_false(judge(tolerance_drift).match);
    start();
    for (int y = 1; y < HEIGHT - 1; y++)
        for (int x = 1; x < WIDTH - 1; x++)
            *image_at(&actual, x, y) =
                (uint8_t)((4 * *image_at(&golden, x, y) + *image_at(&golden, x - 1, y) + *image_at(&golden, x + 1, y) +
                           *image_at(&golden, x, y - 1) + *image_at(&golden, x, y + 1) + 4) /
                          8);
    assert_caught_by("edges");
}

TEST(flat_greys_are_told_apart_at_any_size)
{
    for (int side = 1; side < 12; side++) {
        struct image a = {side, 1 + side / 3, .pixels = pixels[0]}, b = {side, 1 + side / 3, .pixels = pixels[1]};
        struct rect all = {0, 0, a.width, a.height};
        struct comparison comparison;
        image_fill(&a, all, (uint8_t[]){128, 128, 128, 255});
        image_fill(&b, all, (uint8_t[]){138, 138, 138, 255});
        compare_images(&a, &b, &tolerance_drift, &comparison);
        assert_float_equal(comparison.score, 10 / 4.25, 0.001);
        comparison_finish(&comparison);
    }
}

TEST(only_what_can_be_seen_counts)
{
    image_fill(&golden, whole, (uint8_t[]){255, 0, 0, 0});
    image_fill(&actual, whole, (uint8_t[]){255, 255, 255, 0});
    assert_true(judge((struct tolerance){TOLERANCE_EXACT}).match);
    image_fill(&golden, whole, (uint8_t[]){255, 255, 255, 255});
    assert_false(judge(tolerance_drift).match);
}

TEST(the_modes_keep_their_invariants_on_random_changes)
{
    for (int round = 0; round < 100; round++) {
        start();
        struct rect area = {(int)unit_random(200), (int)unit_random(100), 1 + (int)unit_random(60),
                            1 + (int)unit_random(30)};
        int amount = 1 + (int)unit_random(40), count = area.width * area.height;
        add(area, 2, amount);
        struct comparison plain = judge(tolerance_drift);
        assert_int_equal(plain.differing, count);
        assert_int_equal(plain.max_delta, amount);
        assert_float_equal(plain.psnr, 10 * log10(255.0 * 255 * 4 * WIDTH * HEIGHT / count / amount / amount), 1e-3);
        assert_float_equal(judge((struct tolerance){.leniency = 2}).score, plain.score / 2, 1e-6);
        assert_false(judge((struct tolerance){TOLERANCE_EXACT}).match);
        assert_true(judge((struct tolerance){TOLERANCE_EXACT, .ignore = {&area, 1}}).match);
        assert_true(judge((struct tolerance){TOLERANCE_LIMITS, .max_delta = amount}).match);
        assert_true(judge((struct tolerance){TOLERANCE_LIMITS, .max_delta = amount - 1, .max_pixels = {count}}).match);
        assert_false(
            judge((struct tolerance){TOLERANCE_LIMITS, .max_delta = amount - 1, .max_pixels = {count - 1}}).match);
    }
}

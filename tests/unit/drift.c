/* Each kind of drift that the default allows, beside the faults that it must not hide. */
#include <math.h>
#include <string.h>

#include "compare/compare.h"
#include "unit.h"

enum { WIDTH = 150, HEIGHT = 111 };

static uint8_t pixels[2][WIDTH * HEIGHT * 4];
static struct image golden = {WIDTH, HEIGHT, .pixels = pixels[0]}, actual = {WIDTH, HEIGHT, .pixels = pixels[1]};
static const struct rect whole = {0, 0, WIDTH, HEIGHT};

static void paint(struct image *image, struct rect area, int grey)
{
    image_fill(image, area, (uint8_t[]){(uint8_t)grey, (uint8_t)grey, (uint8_t)grey, 255});
}

static void paint_both(struct rect area, int grey)
{
    paint(&golden, area, grey);
    paint(&actual, area, grey);
}

/* Judges the pair in both orders, which must agree. */
static struct comparison judge_with(struct tolerance tolerance)
{
    struct comparison forwards, backwards;
    compare_images(&golden, &actual, &tolerance, &forwards);
    compare_images(&actual, &golden, &tolerance, &backwards);
    assert_true(forwards.score == backwards.score);
    assert_true(forwards.differing > 0);
    assert_memory_equal(forwards.marks, backwards.marks, image_area(&golden));
    assert_int_equal(memchr(forwards.marks, MARK_FAULT, image_area(&golden)) == NULL, forwards.match);
    comparison_finish(&forwards);
    comparison_finish(&backwards);
    return forwards;
}

static struct comparison judge(void)
{
    return judge_with(tolerance_drift);
}

static void assert_caught_by(const char *check)
{
    struct comparison comparison = judge();
    assert_false(comparison.match);
    assert_string_equal(comparison.reason, check);
}

/* Squares of 15 pixels. Of the borders between them, each `every`-th lies a pixel over. */
static void chequer(struct image *image, int every)
{
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            int column = x / 15 - (every && x % 15 == 0 && x / 15 % every == 1);
            int row = y / 15 - (every && y % 15 == 0 && y / 15 % every == 1);
            paint(image, (struct rect){x, y, 1, 1}, (column + row) % 2 ? 220 : 30);
        }
    }
}

/* A disc with `samples` squared samples in each pixel. */
static void disc(struct image *image, double centre, double radius, int samples)
{
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            int inside = 0;
            for (int row = 0; row < samples; row++)
                for (int column = 0; column < samples; column++)
                    inside += hypot(x + (column + 0.5) / samples - centre, y + (row + 0.5) / samples - 50) < radius;
            paint(image, (struct rect){x, y, 1, 1}, 20 + 200 * inside / (samples * samples));
        }
    }
}

/* Level wires, twelve pixels apart. */
static void wires(void)
{
    paint_both(whole, 0);
    for (int y = 2; y < 110; y += 12)
        paint_both((struct rect){10, y, 130, 1}, 255);
}

/* Lines of the digit 8, in strokes of two pixels. */
static void text(void)
{
    paint_both(whole, 255);
    for (int y = 4; y < 90; y += 17) {
        for (int x = 4; x < 140; x += 10) {
            paint_both((struct rect){x, y, 8, 14}, 0);
            paint_both((struct rect){x + 2, y + 2, 4, 4}, 255);
            paint_both((struct rect){x + 2, y + 8, 4, 4}, 255);
        }
    }
}

/* Another driver's arithmetic: a level off, in every other pixel. */
static void round_otherwise(void)
{
    for (int y = 0; y < HEIGHT; y++)
        for (int x = y % 2; x < WIDTH; x += 2)
            image_at(&actual, x, y)[1] ^= 1;
}

static void noise(void)
{
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            paint_both((struct rect){x, y, 1, 1}, (int)unit_random(2) * 255);
}

TEST(ties_between_nearest_texels_pass)
{
    chequer(&golden, 0);
    chequer(&actual, 3);
    assert_true(judge().match);
}

TEST(amid_drift_a_wire_may_lie_a_pixel_over_but_not_go_widen_or_move_further)
{
    static const struct {
        int y, height, grey;
        bool match;
    } redrawn[] = {{51, 1, 255, true},  {49, 1, 255, true},  {50, 1, 0, false},
                   {50, 2, 255, false}, {52, 1, 255, false}, {51, 1, 150, false}};
    for (size_t i = 0; i < sizeof redrawn / sizeof *redrawn; i++) {
        wires();
        paint(&actual, (struct rect){10, 50, 130, 1}, 0);
        paint(&actual, (struct rect){10, redrawn[i].y, 130, redrawn[i].height}, redrawn[i].grey);
        assert_false(judge().match);
        round_otherwise();
        assert_int_equal(judge().match, redrawn[i].match);
    }
}

TEST(amid_like_drift_a_point_may_lie_a_pixel_over_but_not_go_or_move_further)
{
    for (int side = 1; side < 12; side++) {
        for (int moved = 0; moved < 4; moved++) {
            paint_both(whole, 30);
            for (int i = 1; i < 20; i++)
                paint_both((struct rect){10 + i % 5 * 25, 10 + i / 5 * 25, side, side}, 230);
            paint(&golden, (struct rect){10, 10, side, side}, 230);
            if (moved)
                paint(&actual, (struct rect){10 + (moved == 1 ? 1 : 2 * moved), 10, side, side}, 230);
            assert_int_equal(judge().match, moved == 1 && side == 1);
            round_otherwise();
            assert_int_equal(judge().match, moved == 1 && side <= 2);
            paint(&actual, (struct rect){110, 85, side, side}, 30);
            paint(&actual, (struct rect){111, 85, side, side}, 230);
            assert_int_equal(judge().match, moved == 1);
        }
    }
}

TEST(two_neighbours_that_flip_on_a_hard_edge_pass)
{
    for (int at = 20; at < 130; at++) {
        paint_both(whole, 0);
        paint_both((struct rect){0, 0, at, HEIGHT}, 255);
        paint(&actual, (struct rect){at, at / 2, 1, 2}, 255);
        struct comparison comparison = judge();
        assert_true(comparison.match);
        assert_int_equal(rect_intersect(comparison.worst, (struct rect){at, at / 2, 1, 2}).height, 2);
    }
}

TEST(a_picture_of_level_edges_that_moved_as_a_whole_fails)
{
    wires();
    memcpy(image_at(&actual, 0, 1), pixels[0], sizeof pixels[0] - (size_t)WIDTH * 4);
    assert_caught_by("edges");
    paint_both(whole, 0);
    paint(&golden, (struct rect){20, 20, 30, 60}, 255);
    paint(&actual, (struct rect){20, 21, 30, 60}, 255);
    assert_caught_by("edges");
}

TEST(a_curved_or_blended_edge_is_no_tie)
{
    disc(&golden, 70, 40, 1);
    disc(&actual, 70, 40.3, 1);
    assert_caught_by("edges");
    wires();
    paint_both((struct rect){20, 0, 40, HEIGHT}, 200);
    paint(&golden, (struct rect){60, 0, 1, HEIGHT}, 100);
    paint(&actual, (struct rect){60, 0, 1, HEIGHT}, 200);
    paint(&actual, (struct rect){61, 0, 1, HEIGHT}, 100);
    assert_false(judge().match);
}

TEST(lines_that_all_got_bolder_fail_where_as_much_snapping_passes)
{
    for (int bolder = 0; bolder < 2; bolder++) {
        wires();
        for (int y = 2; y < 110; y += 12) {
            paint_both((struct rect){10, y + 1, 130, 1}, 128);
            paint(&actual, (struct rect){10, y + 1, 130, 1}, bolder || y / 12 % 2 ? 148 : 108);
        }
        round_otherwise();
        if (bolder)
            assert_caught_by("edges");
        else
            assert_true(judge().match);
    }
}

TEST(a_changed_glyph_fails_among_many)
{
    text();
    paint(&actual, (struct rect){54 + 6, 38 + 2, 2, 4}, 255);
    assert_caught_by("shape");
    assert_true(rect_intersect(judge().worst, (struct rect){60, 40, 2, 4}).width > 0);
}

TEST(a_tint_fails_beside_any_contrast)
{
    text();
    for (int y = 40; y < 44; y++)
        for (int x = 56; x < 60; x++)
            image_at(&actual, x, y)[2] = 200;
    assert_caught_by("hue");
}

TEST(blocks_that_took_the_next_mip_level_pass)
{
    noise();
    for (int i = 0; i < 12; i++) {
        struct rect block = {10 + i * 10, 20 + i * 6, 2, 2};
        paint(&golden, block, i % 2 * 255);
        paint(&actual, block, 128);
    }
    assert_true(judge().match);
}

TEST(the_score_does_not_depend_on_the_order)
{
    for (int round = 0; round < 60; round++) {
        (round % 3 ? round % 3 == 1 ? text : wires : noise)();
        for (int i = 0; i <= round % 4; i++)
            image_fill(&actual,
                       (struct rect){(int)unit_random(140), (int)unit_random(100), 1 + (int)unit_random(10),
                                     1 + (int)unit_random(3)},
                       (uint8_t[]){(uint8_t)unit_random(256), 99, (uint8_t)unit_random(256), round % 5 ? 255 : 200});
        paint(&actual, (struct rect){0, 0, 1, 1}, 77);
        struct tolerance tolerance = tolerance_drift;
        tolerance.ignore = (struct rects){&(struct rect){30, 30, 60, 50}, (size_t)round % 2};
        judge_with(tolerance);
    }
}

TEST(nor_does_it_where_colours_are_only_nearly_alike)
{
    for (size_t side = 0; side < 2; side++)
        for (int i = 0; i < WIDTH * HEIGHT; i++)
            paint(side ? &actual : &golden, (struct rect){i % WIDTH, i / WIDTH, 1, 1},
                  (unit_random(4) ? 100 : 140) + (int)unit_random(9));
    judge();
}

TEST(nor_does_it_for_floats_past_one)
{
    static float values[2][16 * 16 * 4];
    struct image a = {16, 16, .format = IMAGE_FLOAT, .floats = values[0]}, b = a;
    b.floats = values[1];
    for (size_t i = 0; i < sizeof values[0] / sizeof(float); i++) {
        values[0][i] = i % 4 == 3 ? 1 : 0.8F + (float)unit_random(100) / 250;
        values[1][i] = i % 4 == 3 ? 1 : values[0][i] * 1.2F;
    }
    struct comparison forwards, backwards;
    compare_images(&a, &b, &tolerance_drift, &forwards);
    compare_images(&b, &a, &tolerance_drift, &backwards);
    assert_true(forwards.score > 1 && forwards.score == backwards.score);
    comparison_finish(&forwards);
    comparison_finish(&backwards);
}

TEST(a_shift_is_named_with_its_direction)
{
    for (int i = 0; i < 25; i++) {
        int right = i % 5 - 2, down = i / 5 - 2;
        if (!right && !down)
            continue;
        noise();
        for (int y = 2; y < HEIGHT - 2; y++)
            memcpy(image_at(&actual, 2, y), image_at(&golden, 2 - right, y - down), (size_t)(WIDTH - 4) * 4);
        struct change change = judge().change;
        assert_int_equal(change.kind, CHANGE_SHIFTED);
        assert_int_equal(change.right, right);
        assert_int_equal(change.down, down);
    }
}

TEST(only_anti_aliasing_is_named_and_not_growth_or_movement)
{
    disc(&golden, 70, 40, 1);
    disc(&actual, 70, 40, 4);
    assert_int_equal(judge().change.kind, CHANGE_SOFTER);
    disc(&golden, 70, 40.5, 4);
    assert_int_equal(judge().change.kind, CHANGE_UNCLEAR);
    disc(&golden, 70.5, 40, 4);
    assert_int_equal(judge().change.kind, CHANGE_UNCLEAR);
}

TEST(a_new_shape_or_a_border_has_no_simple_name)
{
    paint_both(whole, 0);
    paint(&actual, (struct rect){20, 20, 50, 50}, 255);
    assert_int_equal(judge().change.kind, CHANGE_UNCLEAR);
    paint_both(whole, 0);
    paint(&actual, (struct rect){0, 0, 1, HEIGHT}, 255);
    assert_int_equal(judge().change.kind, CHANGE_UNCLEAR);
}

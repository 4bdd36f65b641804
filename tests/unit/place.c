/* Changes that could pass for drift, in pictures that show none like it anywhere else. */
#include <string.h>

#include "compare/compare.h"
#include "unit.h"

enum { WIDTH = 203, HEIGHT = 157 };

static uint8_t pixels[2][WIDTH * HEIGHT * 4];
static struct image pair[2];

static void paint(int side, struct rect area, int grey)
{
    image_fill(&pair[side], area, (uint8_t[]){(uint8_t)grey, (uint8_t)grey, (uint8_t)grey, 255});
}

static void paint_both(struct rect area, int grey)
{
    paint(0, area, grey);
    paint(1, area, grey);
}

static void start(int width, int height)
{
    for (int side = 0; side < 2; side++)
        pair[side] = (struct image){width, height, .pixels = pixels[side]};
    for (int y = 0; y < height; y++)
        paint_both((struct rect){0, y, width, 1}, 20 + y / 4);
}

/* Upright bars over the lower half, as edges that stay. */
static void start_with_bars(void)
{
    start(WIDTH, HEIGHT);
    for (int x = 3; x < WIDTH - 6; x += 12)
        paint_both((struct rect){x, 80, 6, HEIGHT - 80}, 220);
}

/* An 8 in strokes of one pixel, which the second image makes a 6. Returns the stroke that went. */
static struct rect change_digit(int x, int y, int grey)
{
    struct rect stroke = {x + 5, y + 1, 1, 3};
    for (int bar = 0; bar < 3; bar++)
        paint_both((struct rect){x, y + 4 * bar, 6, 1}, grey);
    paint_both((struct rect){x, y, 1, 9}, grey);
    paint_both((struct rect){x + 5, y + 4, 1, 5}, grey);
    paint(0, stroke, grey);
    return stroke;
}

/* The comparison's marks last until the next call. Both orders must agree. */
static struct comparison judge_with(struct tolerance tolerance)
{
    static uint8_t marks[WIDTH * HEIGHT];
    struct comparison forwards, backwards;
    compare_images(&pair[0], &pair[1], &tolerance, &forwards);
    compare_images(&pair[1], &pair[0], &tolerance, &backwards);
    assert_true(forwards.score == backwards.score);
    assert_memory_equal(forwards.marks, backwards.marks, image_area(pair));
    memcpy(marks, forwards.marks, image_area(pair));
    assert_int_equal(memchr(marks, MARK_FAULT, image_area(pair)) == NULL, forwards.match);
    comparison_finish(&forwards);
    comparison_finish(&backwards);
    forwards.marks = marks;
    return forwards;
}

static struct comparison judge(void)
{
    return judge_with(tolerance_drift);
}

static void assert_marked(const struct comparison *comparison, struct rect area)
{
    for (int y = area.y; y < area.y + area.height; y++)
        for (int x = area.x; x < area.x + area.width; x++)
            assert_int_equal(comparison->marks[y * pair->width + x], MARK_FAULT);
}

/* One pixel beside each of the bars, as another driver's ties. */
static void scatter_flips(void)
{
    for (int x = 9; x < WIDTH - 6; x += 12)
        paint(1, (struct rect){x, 90 + (int)unit_random(60), 1, 1}, 220);
}

TEST(a_thin_digit_that_changed_fails_anywhere_in_a_picture_of_any_size)
{
    for (int round = 0; round < 100; round++) {
        int width = 6 + (int)unit_random(round % 2 ? 30 : WIDTH - 6), height = 9 + (int)unit_random(40);
        start(width, height);
        struct rect stroke = change_digit((int)unit_random((uint32_t)width - 5), (int)unit_random((uint32_t)height - 8),
                                          90 + (int)unit_random(166));
        struct comparison comparison = judge();
        assert_false(comparison.match);
        assert_marked(&comparison, stroke);
        assert_true(rect_intersect(comparison.worst, stroke).width > 0);
    }
}

TEST(a_few_changes_do_not_excuse_each_other)
{
    struct rect strokes[4];
    start_with_bars();
    for (int count = 1; count <= 4; count++) {
        strokes[count - 1] = change_digit(count * 40, (int)unit_random(60), 255);
        struct comparison comparison = judge();
        assert_string_equal(comparison.reason, "place");
        for (int i = 0; i < count; i++)
            assert_marked(&comparison, strokes[i]);
    }
}

TEST(a_panel_a_bar_or_a_line_that_moved_by_a_pixel_fails)
{
    static const struct size sizes[] = {{60, 40}, {4, 30}, {1, 50}, {90, 5}};
    for (int round = 0; round < 40; round++) {
        struct size size = sizes[round % 4];
        struct rect panel = {2 + (int)unit_random(100), 2 + (int)unit_random(20), size.width, size.height};
        start_with_bars();
        paint(0, panel, 180);
        panel.x++;
        paint(1, panel, 180);
        struct comparison comparison = judge();
        assert_false(comparison.match);
        assert_marked(&comparison, (struct rect){panel.x - 1, panel.y, 1, panel.height});
    }
}

TEST(flips_that_are_scattered_or_lie_along_a_diagonal_pass)
{
    start_with_bars();
    scatter_flips();
    assert_true(judge().match);
    start_with_bars();
    for (int y = 0; y < 70; y++)
        paint_both((struct rect){0, y, y + 10, 1}, 200);
    for (int y = 30; y < 36; y++)
        paint(1, (struct rect){y + 10, y, 1, 1}, 200);
    assert_true(judge().match);
}

TEST(drift_elsewhere_excuses_a_small_cluster_unless_it_is_ignored)
{
    struct tolerance tolerance = tolerance_drift;
    start_with_bars();
    change_digit(50, 20, 255);
    double alone = judge().score;
    scatter_flips();
    assert_true(judge().match);
    tolerance.ignore = (struct rects){&(struct rect){0, 85, WIDTH, HEIGHT}, 1};
    assert_true(judge_with(tolerance).score == alone);
}

TEST(ignoring_one_change_leaves_the_other)
{
    start_with_bars();
    struct rect strokes[] = {change_digit(50, 20, 255), change_digit(120, 40, 255)};
    struct tolerance tolerance = tolerance_drift;
    for (size_t count = 1; count <= 2; count++) {
        tolerance.ignore = (struct rects){strokes, count};
        assert_int_equal(judge_with(tolerance).match, count == 2);
    }
}

TEST(leniency_scales_what_a_place_is_allowed)
{
    start_with_bars();
    change_digit(50, 20, 255);
    double score = judge().score;
    struct tolerance tolerance = tolerance_drift;
    tolerance.leniency = score * 1.01;
    assert_true(judge_with(tolerance).match);
    tolerance.leniency = score * 0.99;
    assert_false(judge_with(tolerance).match);
}

/* Another driver's arithmetic: a level off, in every other pixel. */
static void round_otherwise(void)
{
    for (int y = 0; y < pair->height; y++)
        for (int x = y % 2; x < pair->width; x += 2)
            image_at(&pair[1], x, y)[1] ^= 1;
}

/* The first image's bar at `x` is a pixel wider over `length` rows. */
static struct rect widen_bar(int x, int y, int length)
{
    struct rect run = {x + 6, y, 1, length};
    paint(0, run, 220);
    return run;
}

TEST(a_stroke_that_changed_stands_out_from_drift_wherever_it_lies)
{
    for (int round = 0; round < 100; round++) {
        int x = round % 4 ? (int)unit_random(WIDTH - 5) : round % 8 ? WIDTH - 6 : 0, y = (int)unit_random(60);
        start_with_bars();
        change_digit(x, y, 255);
        /* A second stroke goes too. */
        struct rect stroke = {x, y + 5, 1, 3};
        paint(1, stroke, 30);
        scatter_flips();
        round_otherwise();
        struct comparison comparison = judge();
        assert_false(comparison.match);
        assert_string_equal(comparison.reason, "outlier");
        assert_marked(&comparison, stroke);
        assert_int_equal(comparison.marks[(size_t)(HEIGHT - 1) * WIDTH], MARK_TOLERATED);
    }
}

TEST(a_run_of_ties_passes_only_if_another_place_has_nearly_half_as_many)
{
    for (int other = 0; other <= 16; other += 4) {
        start_with_bars();
        widen_bar(15, 96, 16);
        widen_bar(135, 120, other);
        round_otherwise();
        struct comparison comparison = judge();
        assert_int_equal(comparison.match, other >= 8);
        if (!comparison.match)
            assert_string_equal(comparison.reason, "outlier");
    }
}

TEST(ignored_drift_excuses_no_outlier_and_leniency_scales_one)
{
    start_with_bars();
    struct rect run = widen_bar(15, 96, 16), other = widen_bar(135, 120, 16);
    round_otherwise();
    struct tolerance tolerance = tolerance_drift;
    tolerance.ignore = (struct rects){&other, 1};
    struct comparison comparison = judge_with(tolerance);
    assert_marked(&comparison, run);
    assert_true(rect_intersect(comparison.worst, run).width > 0);
    tolerance.leniency = comparison.score * 1.01;
    assert_true(judge_with(tolerance).match);
    tolerance.leniency = comparison.score * 0.99;
    assert_false(judge_with(tolerance).match);
}

TEST(one_block_from_another_mip_level_is_no_outlier)
{
    start_with_bars();
    paint(1, (struct rect){16, 100, 2, 2}, 160);
    round_otherwise();
    assert_true(judge().match);
}

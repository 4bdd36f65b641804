#include <stdlib.h>

#include "shape/difference.h"
#include "shape/element.h"
#include "unit.h"

static void make_shape(struct shape *shape, enum draw_mode mode, const float *points, size_t count)
{
    struct arena arena = {0};
    const struct mesh mesh = {.vertices.rows = count, .points = points, .ranges = {{mode, 0, count}}, .range_count = 1};
    assert_true(shape_from_model(shape, model_from_mesh(&arena, &mesh), &(struct error){0}));
    arena_finish(&arena);
}

static float random_coordinate(void)
{
    return (float)unit_random(1000) / 1000;
}

static double distance_to(const struct shape *shape, struct point point)
{
    double least = INFINITY;
    for (uint32_t i = 0; i < shape->count; i++) {
        const struct element element = element_of(shape, i);
        least = fmin(least, element_distance2(&element, point));
    }
    return sqrt(least);
}

static double greatest_on_grid(const struct shape *from, const struct shape *to)
{
    enum { STEPS = 24 };
    double most = 0;
    for (size_t i = 0; i < from->count; i++) {
        for (int step = 0; step < (STEPS + 1) * (STEPS + 1); step++) {
            div_t at = div(step, STEPS + 1);
            struct point across = point_mix(shape_corner(from, i, 1), shape_corner(from, i, 2), (double)at.rem / STEPS);
            most = fmax(most, distance_to(to, point_mix(shape_corner(from, i, 0), across, (double)at.quot / STEPS)));
        }
    }
    return most;
}

TEST(the_greatest_distance_is_a_points_own_and_no_sample_beats_it_on_any_number_of_threads)
{
    enum { CORNERS = 18 };
    static const enum draw_mode modes[] = {DRAW_TRIANGLES, DRAW_STRIP, DRAW_LINES, DRAW_POINTS};
    for (int round = 0; round < 32; round++) {
        float points[2][CORNERS * 3];
        for (int i = 0; i < 2 * CORNERS * 3; i++)
            points[i % 2][i / 2] = round >= 16 && i / 2 % 3 == 2 ? 0 : random_coordinate();
        struct difference differences[2] = {{.threads = 1}, {.threads = 3}};
        for (int i = 0; i < 2; i++) {
            make_shape(&differences[i].shapes[0], modes[round % 4], points[0], CORNERS);
            make_shape(&differences[i].shapes[1], modes[round / 4 % 4], points[1], CORNERS);
            assert_true(difference_judge(&differences[i], &(struct error){0}));
        }
        const struct shape *shapes = differences->shapes;
        const struct spot *found = &differences->greatest;
        int side = differences->greatest_side;
        assert_float_equal(distance_to(&shapes[side], found->point), 0, 1e-9);
        assert_float_equal(distance_to(&shapes[!side], found->point), found->distance, 1e-9);
        assert_true(fmax(greatest_on_grid(&shapes[0], &shapes[1]), greatest_on_grid(&shapes[1], &shapes[0])) <=
                    found->distance * 1.0001);
        assert_true(point_equal(found->point, differences[1].greatest.point));
        difference_finish(&differences[0]);
        difference_finish(&differences[1]);
    }
}

/* Splits a triangle at a random point, into itself and two more at the end of the list. */
static void split(float (*triangles)[3][3], size_t which, size_t *count)
{
    float a = 0.1F + random_coordinate() * 0.35F, b = 0.1F + random_coordinate() * 0.35F;
    const size_t places[] = {*count, *count + 1, which};
    float middle[3];
    for (int c = 0; c < 3; c++)
        middle[c] = triangles[which][0][c] * a + triangles[which][1][c] * b + triangles[which][2][c] * (1 - a - b);
    for (int k = 0; k < 3; k++)
        for (int i = 0; i < 9; i++)
            triangles[places[k]][i / 3][i % 3] = i / 3 == k ? middle[i % 3] : triangles[which][i / 3][i % 3];
    *count += 2;
}

TEST(a_triangle_matches_any_division_of_itself_but_not_one_with_a_pinhole)
{
    enum { SPLITS = 60 };
    for (int round = 0; round < 16; round++) {
        float triangles[2][1 + 2 * SPLITS][3][3];
        size_t counts[2] = {1, 1};
        for (int i = 0; i < 9; i++)
            triangles[0][0][i / 3][i % 3] = triangles[1][0][i / 3][i % 3] = random_coordinate() + (i % 4 ? 0.0F : 9.0F);
        for (int i = 0; i < SPLITS; i++)
            split(triangles[0], unit_random((uint32_t)counts[0]), &counts[0]);
        for (int i = 0; i < 8; i++)
            split(triangles[1], i % 2 ? counts[1] - 2 : counts[1] - 1, &counts[1]);
        for (size_t holes = 0; holes < 2; holes++) {
            struct difference difference = {.wanted_tolerance = &(double){2e-6}};
            make_shape(&difference.shapes[0], DRAW_TRIANGLES, triangles[0][0][0], counts[0] * 3);
            make_shape(&difference.shapes[1], DRAW_TRIANGLES, triangles[1][0][0], (counts[1] - holes) * 3);
            assert_true(difference_judge(&difference, &(struct error){0}));
            assert_int_equal(difference.match, !holes);
            difference_finish(&difference);
        }
    }
}

TEST(a_solid_is_closed_across_a_t_junction_and_open_at_a_hole)
{
    static const float points[] = {0, 0, 0,     0,     6,     0, 6, 0, 0,     0,     0,     0,    6,     0,
                                   0, 0, 0,     6,     0,     0, 0, 0, 0,     6,     0,     6,    0,     6,
                                   0, 0, 0.25F, 5.75F, 0,     0, 0, 6, 0.25F, 5.75F, 0,     0,    5.75F, 0.25F,
                                   0, 0, 6,     0.25F, 5.75F, 0, 0, 6, 0,     0,     5.75F, 0.25F};
    struct difference difference = {0};
    make_shape(&difference.shapes[0], DRAW_TRIANGLES, points, 18);
    make_shape(&difference.shapes[1], DRAW_TRIANGLES, points, 15);
    assert_true(difference_judge(&difference, &(struct error){0}));
    assert_float_equal(difference.shapes[0].volume, 36, 1e-4);
    assert_float_equal(difference.shapes[1].volume, 0, 0);
    assert_false(difference.match);
    difference_finish(&difference);
}

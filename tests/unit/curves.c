#include <math.h>

#include "import/curve.h"
#include "unit.h"

static double random_share(void)
{
    return unit_random(10001) / 10000.0;
}

TEST(a_curve_steps_and_runs_straight_as_it_is_keyed)
{
    const struct curve_key keys[] = {{0, 1, CURVE_STEP}, {1, 2, CURVE_STEP_NEXT}, {2, 4, CURVE_LINEAR}, {4, 8}};
    const double wanted[][2] = {{-1, 1}, {0.9, 1}, {1 - 1e-9, 2}, {1, 2}, {1.1, 4}, {3, 6}, {9, 8}};
    for (size_t i = 0; i < sizeof wanted / sizeof *wanted; i++)
        assert_float_equal(curve_sample(&(struct curve){keys, 4}, wanted[i][0]), wanted[i][1], 1e-9);
}

TEST(a_curve_goes_on_past_its_keys_in_each_way)
{
    const struct curve_key keys[] = {{1, 10}, {3, 14}};
    const struct {
        struct curve_end end;
        double before, after; /* at -2.5 and 6.5 */
    } rows[] = {{{CURVE_HOLD}, 10, 14},           {{CURVE_SLOPE}, 3, 21},
                {{CURVE_REPEAT}, 11, 13},         {{CURVE_MIRROR}, 11, 13},
                {{CURVE_REPEAT_RELATIVE}, 3, 21}, {{CURVE_REPEAT, 1}, 10, 14},
                {{CURVE_MIRROR, 1}, 14, 10},      {{CURVE_REPEAT_RELATIVE, 1}, 6, 18}};
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        const struct curve curve = {keys, 2, rows[i].end, rows[i].end};
        assert_float_equal(curve_sample(&curve, -2.5), rows[i].before, 1e-9);
        assert_float_equal(curve_sample(&curve, 6.5), rows[i].after, 1e-9);
    }
    assert_float_equal(curve_sample(&(struct curve){keys, 2, .after = {CURVE_MIRROR}}, 3.5), 13, 1e-9);
}

TEST(a_bezier_curve_passes_through_each_point_of_its_segment)
{
    for (int round = 0; round < 200; round++) {
        const double x[] = {0, 0.1 + 1.8 * random_share(), 0.1 + 1.8 * random_share(), 2};
        const double y[] = {1, 5 * random_share(), 5 * random_share(), 3};
        const struct curve_key keys[] = {{0, 1, CURVE_BEZIER, .out = {(float)x[1], (float)y[1] - 1}},
                                         {2, 3, .in = {(float)x[2] - 2, (float)y[2] - 3}}};
        double t = random_share(), s = 1 - t, time = 0, value = 0;
        const double weights[] = {s * s * s, 3 * s * s * t, 3 * s * t * t, t * t * t};
        for (int i = 0; i < 4; i++) {
            time += weights[i] * x[i];
            value += weights[i] * y[i];
        }
        assert_float_equal(curve_sample(&(struct curve){keys, 2}, time), value, 1e-3);
    }
}

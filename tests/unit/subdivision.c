#include "import/subdivision.h"
#include "unit.h"

static const double cube_points[] = {-1, -1, -1, 1, -1, -1, -1, 1, -1, 1, 1, -1,
                                     -1, -1, 1,  1, -1, 1,  -1, 1, 1,  1, 1, 1};
static const uint32_t cube_corners[] = {0, 2, 3, 1, 4, 5, 7, 6, 0, 1, 5, 4, 2, 6, 7, 3, 0, 4, 6, 2, 1, 3, 7, 5};
static const uint32_t quad_starts[] = {0, 4, 8, 12, 16, 20, 24};

TEST(a_cubes_corner_moves_by_the_sharpness_round_it)
{
    const double wanted[][3] = {{0, 0, 5.0 / 9}, {1, 0, 1}, {0.5, 0, 7.0 / 9}, {0, 1, 1}, {0, 0.25, 2.0 / 3}};
    for (size_t row = 0; row < COUNT_OF(wanted); row++) {
        float edges[24], points[8];
        for (size_t i = 0; i < 24; i++) {
            edges[i] = (float)wanted[row][0];
            points[i % 8] = (float)wanted[row][1];
        }
        struct arena arena = {0};
        struct cage cage = {cube_points, 8, {cube_corners}, quad_starts, 6, edges, points};
        cage_subdivide(&cage, 1, &arena);
        assert_int_equal(cage.point_count, 8 + 12 + 6);
        for (size_t i = 0; i < COUNT_OF(cube_points); i++)
            assert_float_equal(cage.coordinates[i], cube_points[i] * wanted[row][2], 1e-6);
        arena_finish(&arena);
    }
}

TEST(an_open_quad_keeps_its_corners_only_if_asked_and_its_uvs_always)
{
    static const float uvs[] = {0, 0, 0, 1, 1, 1, 1, 0};
    for (int keeps = 0; keeps < 2; keeps++) {
        struct arena arena = {0};
        struct cage cage = {cube_points, 4, {cube_corners, {{ATTRIBUTE_TEXCOORD, 2, uvs, 4}}, 1},
                            quad_starts, 1, .border = keeps ? BORDER_KEEPS_CORNERS : BORDER_SMOOTH};
        cage_subdivide(&cage, 2, &arena);
        assert_int_equal(cage.polygon_count, 16);
        assert_float_equal(cage.coordinates[0], keeps ? -1 : -0.6875, 1e-9);
        for (uint32_t corner = 0; keeps && corner < 64; corner++) {
            for (size_t c = 0; c < 2; c++)
                assert_float_equal(corner_value(&cage.corners.attributes[0], corner)[c] * 2 - 1,
                                   cage.coordinates[(size_t)cage.corners.points[corner] * 3 + c], 1e-6);
            assert_float_equal(corner_value(&cage.corners.attributes[1], corner)[2], -1, 1e-6);
        }
        arena_finish(&arena);
    }
}

/* Sections of solids made of random cells, which have cavities, tunnels and edges that four faces share. */
#include <stdlib.h>

#include "scene/section/slice.h"
#include "unit.h"

enum { SIDE = 5, SOLIDS = 150 };

struct solid {
    bool cells[SIDE][SIDE][SIDE];
    int cell_count;
    bool plain; /* it has no T-junctions */
    vec3s *corners;
    size_t corner_count;
};

static bool is_filled(const struct solid *solid, const int at[3])
{
    for (int c = 0; c < 3; c++)
        if (at[c] < 0 || at[c] >= SIDE)
            return false;
    return solid->cells[at[0]][at[1]][at[2]];
}

static void add_triangle(struct solid *solid, vec3s a, vec3s b, vec3s c)
{
    *ARRAY_PUSH(solid->corners, solid->corner_count) = a;
    *ARRAY_PUSH(solid->corners, solid->corner_count) = b;
    *ARRAY_PUSH(solid->corners, solid->corner_count) = c;
}

/* Some get a T-junction on their diagonal. */
static void add_face(struct solid *solid, const int at[3], int axis, int side)
{
    vec3s corners[4];
    for (int i = 0; i < 4; i++) {
        corners[i] = (vec3s){{(float)at[0], (float)at[1], (float)at[2]}};
        corners[i].raw[axis] += (float)side;
        corners[i].raw[(axis + 2 - side) % 3] += (float)(i == 1 || i == 2);
        corners[i].raw[(axis + 1 + side) % 3] += (float)(i >= 2);
    }
    add_triangle(solid, corners[0], corners[2], corners[3]);
    vec3s junction = solid->plain || unit_random(4) ? corners[2] : glms_vec3_lerp(corners[0], corners[2], 0.37F);
    add_triangle(solid, corners[0], corners[1], junction);
    add_triangle(solid, junction, corners[1], corners[2]);
}

static void make_solid(struct solid *solid)
{
    uint32_t share = 5 + unit_random(5);
    for (int i = 0; i < SIDE * SIDE * SIDE; i++)
        solid->cell_count += solid->cells[i % SIDE][i / SIDE % SIDE][i / SIDE / SIDE] = unit_random(10) < share;
    for (int i = 0; i < 6 * SIDE * SIDE * SIDE; i++) {
        int cell = i / 6, at[] = {cell % SIDE, cell / SIDE % SIDE, cell / SIDE / SIDE}, axis = i % 3, side = i / 3 % 2;
        int beside[] = {at[0], at[1], at[2]};
        beside[axis] += 2 * side - 1;
        if (is_filled(solid, at) && !is_filled(solid, beside))
            add_face(solid, at, axis, side);
    }
}

static const struct model *model_of(const vec3s *corners, size_t count, struct arena *arena)
{
    struct mesh mesh = {
        .vertices.rows = count, .points = corners->raw, .ranges = {{DRAW_TRIANGLES, 0, count}}, .range_count = 1};
    attributes_put(&mesh.vertices, ATTRIBUTE_POSITION, 3, mesh.points);
    return model_from_mesh(arena, &mesh);
}

struct measures {
    double volume, cap_area;
    bool open;
};

/* The volume is taken from a far point, so a cap that is missing or too large shows in it. */
static struct measures measure_slice(const struct model *model, const struct section_plane *plane, struct arena *arena)
{
    const struct pose pose = pose_model(model, NULL, 0, glms_mat4_identity(), arena);
    const struct slice slice = slice_model(model, &pose, plane, glms_vec3_one(), arena);
    assert_false(slice.intricate);
    struct measures sums = {.open = slice.open};
    for (const struct part *part = slice.model->parts; part < slice.model->parts + slice.model->part_count; part++) {
        const struct mesh *mesh = &part->surface->mesh;
        const uint32_t *at;
        for (size_t left = mesh_triangles(mesh, arena, &at); left > 0; left--, at += 3) {
            vec3s first = vec3_at(mesh->points, at[0]);
            vec3s normal = glms_vec3_cross(glms_vec3_sub(vec3_at(mesh->points, at[1]), first),
                                           glms_vec3_sub(vec3_at(mesh->points, at[2]), first));
            sums.volume += glms_vec3_dot(normal, glms_vec3_adds(first, 9)) / 6.0;
            sums.cap_area += part->surface->cap ? glms_vec3_norm(normal) / 2.0 : 0;
        }
    }
    return sums;
}

TEST(a_section_along_an_axis_caps_the_cells_before_it_even_where_faces_lie_in_its_plane)
{
    for (int round = 0; round < SOLIDS; round++) {
        struct arena arena = {0};
        struct solid solid = {0};
        make_solid(&solid);
        int axis = (int)unit_random(3), layer = (int)unit_random(SIDE), in_layer = 0, before = 0;
        double share = round % 2 ? 1 : 0.1 * (1 + unit_random(9));
        for (int i = 0; i < SIDE * SIDE * SIDE; i++) {
            const int at[] = {i % SIDE, i / SIDE % SIDE, i / SIDE / SIDE};
            in_layer += at[axis] == layer && is_filled(&solid, at);
            before += at[axis] < layer && is_filled(&solid, at);
        }
        struct section_plane plane = {.row[3] = -layer - share, .rounding = 1e-6};
        plane.row[axis] = 1;
        struct measures got = measure_slice(model_of(solid.corners, solid.corner_count, &arena), &plane, &arena);
        assert_false(got.open);
        assert_float_equal(got.cap_area, in_layer, 1e-3);
        assert_float_equal(got.volume, before + share * in_layer, 1e-2);
        free(solid.corners);
        arena_finish(&arena);
    }
}

TEST(the_two_sides_of_any_section_have_equal_caps_and_make_up_the_solid)
{
    for (int round = 0; round < SOLIDS; round++) {
        struct arena arena = {0};
        struct solid solid = {0};
        make_solid(&solid);
        struct section_plane planes[2] = {{.rounding = 1e-6}, {.rounding = 1e-6}};
        for (int c = 0; c < 3; c++) {
            planes[0].row[c] = (unit_random(20001) - 10000.0) / 10007;
            planes[0].row[3] -= planes[0].row[c] * (1 + unit_random(3000) / 1001.0);
        }
        for (int c = 0; c < 4; c++)
            planes[1].row[c] = -planes[0].row[c];
        for (size_t i = 0; round % 3 == 0 && i < solid.corner_count; i++) /* as if each were rounded by itself */
            solid.corners[i].raw[i / 3 % 3] += 1e-6F * (float)unit_random(3);
        const struct model *model = model_of(solid.corners, solid.corner_count, &arena);
        struct measures a = measure_slice(model, &planes[0], &arena), b = measure_slice(model, &planes[1], &arena);
        assert_true(a.cap_area > 1);
        assert_float_equal(a.cap_area, b.cap_area, 1e-3);
        assert_float_equal(a.volume + b.volume, solid.cell_count, 1e-2);
        free(solid.corners);
        arena_finish(&arena);
    }
}

TEST(a_solid_is_capped_however_its_faces_wind_and_not_once_it_has_a_hole)
{
    struct arena arena = {0};
    struct solid cube = {0};
    for (int face = 0; face < 6; face++)
        add_face(&cube, (int[3]){0}, face / 2, face % 2);
    const struct section_plane plane = {{1, 0, 0, -0.5}};
    assert_float_equal(
        measure_slice(model_of(cube.corners + 9, cube.corner_count - 9, &arena), &plane, &arena).cap_area, 0, 0);
    for (size_t first = 0; first < cube.corner_count; first += 9) {
        for (size_t i = first; i < first + 9; i += 3) {
            vec3s swapped = cube.corners[i];
            cube.corners[i] = cube.corners[i + 1];
            cube.corners[i + 1] = swapped;
        }
        assert_float_equal(measure_slice(model_of(cube.corners, cube.corner_count, &arena), &plane, &arena).cap_area, 1,
                           1e-6);
    }
    free(cube.corners);
    arena_finish(&arena);
}

static void add_cube(struct solid *solid, vec3s offset, bool backed)
{
    size_t first = solid->corner_count;
    for (int face = 0; face < 6; face++)
        add_face(solid, (int[3]){0}, face / 2, face % 2);
    for (size_t i = first, end = solid->corner_count; i < end; i++)
        solid->corners[i] = glms_vec3_add(solid->corners[i], offset);
    for (size_t i = first, end = solid->corner_count; backed && i < end; i += 3)
        add_triangle(solid, solid->corners[i], solid->corners[i + 2], solid->corners[i + 1]);
}

TEST(a_section_caps_solids_that_overlap_once_and_one_whose_faces_are_back_to_back)
{
    struct arena arena = {0};
    struct solid cubes = {.plain = true};
    add_cube(&cubes, (vec3s){{0, 0, 0}}, false);
    add_cube(&cubes, (vec3s){{0.5F, 0.25F, 0}}, false);
    add_cube(&cubes, (vec3s){{5, 0, 0}}, true);
    for (size_t i = 0; i < cubes.corner_count; i++) /* so that sides cross between the heights of their ends */
        cubes.corners[i] = glms_vec3_rotate(cubes.corners[i], 0.4F, (vec3s){{0, 0, 1}});
    struct measures got = measure_slice(model_of(cubes.corners, cubes.corner_count, &arena),
                                        &(struct section_plane){{0, 0, 1, -0.5}}, &arena);
    assert_false(got.open);
    assert_float_equal(got.cap_area, 3 - 0.5 * 0.75, 1e-4);
    free(cubes.corners);
    arena_finish(&arena);
}

#include "model/tangents/tangents.h"

#include "model/pose.h"
#include "unit.h"

static const float FRONT[] = {0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1};

static struct mesh mesh_of(size_t rows, const float *points, const float *normals, const float *uvs,
                           const uint32_t *corners, size_t triangles)
{
    struct mesh mesh = {.vertices.rows = rows, .points = points};
    attributes_put(&mesh.vertices, ATTRIBUTE_POSITION, 3, points);
    attributes_put(&mesh.vertices, ATTRIBUTE_NORMAL, 3, normals);
    attributes_put(&mesh.vertices, ATTRIBUTE_TEXCOORD, 2, uvs);
    mesh_set_triangles(&mesh, corners, triangles);
    return mesh;
}

static struct mesh with_tangents(struct mesh mesh, struct arena *arena)
{
    struct tangent_space space = tangents_plain_space(false);
    tangents_make(&mesh, &space, arena);
    return mesh;
}

static const float *at_corner(const struct mesh *mesh, const char *name, size_t corner)
{
    const struct attribute *attribute = attributes_find(&mesh->vertices, name);
    return attribute->values + (size_t)attribute->size * mesh->indices[corner];
}

static void assert_tangent(const struct mesh *mesh, size_t corner, const float wanted[4])
{
    for (int c = 0; c < 4; c++)
        assert_float_equal(at_corner(mesh, ATTRIBUTE_TANGENT, corner)[c], wanted[c], 1e-4);
}

/* Two triangles on the edge from (0, 0) to (0, 1), with angles of 90 and 45 degrees at the origin. */
static const float PAIR[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, -1, 1, 0}, MIRRORED[] = {0, 0, 1, 0, 0, 1, 1, 1};
static const uint32_t PAIR_CORNERS[] = {0, 1, 2, 0, 2, 3};

TEST(tangents_are_weighted_by_angle_and_not_by_size_in_the_map)
{
    struct arena arena = {0};
    /* The first triangle's u runs along x, and the second's along (1, -1). */
    struct mesh mesh =
        with_tangents(mesh_of(4, PAIR, FRONT, (float[]){0, 0, 1, 0, 0, 1, -9, 0}, PAIR_CORNERS, 2), &arena);
    vec3s mean = vec3_unit((vec3s){{2 + (float)M_SQRT1_2, -(float)M_SQRT1_2, 0}});
    assert_int_equal(mesh.vertices.rows, 4);
    assert_tangent(&mesh, 0, (float[]){mean.x, mean.y, 0, 1});
    arena_finish(&arena);
}

TEST(vertices_are_split_where_mirrored_coordinates_meet_and_keep_their_joints_and_morphs)
{
    struct arena arena = {0};
    const struct influence influences[] = {{0, 0, 1}, {1, 0, 1}, {2, 0, 1}, {3, 0, 1}};
    /* The morph turns x into z. */
    const struct attribute offsets[] = {{ATTRIBUTE_POSITION, 3, (float[]){0, 0, 5, -1, 0, 6, 0, 0, 5, 1, 0, 4}},
                                        {ATTRIBUTE_NORMAL, 3, (float[]){-1, 0, -1, -1, 0, -1, -1, 0, -1, -1, 0, -1}}};
    for (int flat = 0; flat < 2; flat++) {
        struct surface surface = {mesh_of(4, PAIR, FRONT, MIRRORED, PAIR_CORNERS, 2),
                                  .flat = flat,
                                  .influences = influences,
                                  .influence_count = 4,
                                  .targets = &(struct morph_target){1, offsets, 2},
                                  .target_count = 1};
        struct tangent_space space = tangents_plain_space(false);
        const struct surface *made = model_surface_with_tangents(&surface, &space, &arena);
        assert_int_equal(made->mesh.vertices.rows, 6);
        struct model_node nodes[] = {model_node_identity("", -1), model_node_identity("", -1)};
        nodes[1].matrix = matrix_rotation((vec3s){{1, 0, 0}}, -90); /* and the joint turns z into y */
        struct part part = {0, made, &(struct skin){&(struct joint){1, glms_mat4_identity()}, 1}};
        struct model model = {.nodes = nodes, .node_count = 2, .parts = &part, .part_count = 1};
        const struct mesh *posed = pose_model(&model, NULL, 0, glms_mat4_identity(), &arena).parts->mesh;
        for (size_t corner = 0; corner < 6; corner++) {
            float sign = corner < 3 ? 1 : -1;
            assert_tangent(&made->mesh, corner, (float[]){sign, 0, 0, sign});
            assert_tangent(posed, corner, (float[]){0, sign, 0, sign});
            assert_float_equal(at_corner(posed, ATTRIBUTE_POSITION, corner)[1],
                               5 + PAIR[(size_t)PAIR_CORNERS[corner] * 3], 1e-4);
        }
    }
    arena_finish(&arena);
}

TEST(a_bitangent_follows_v_even_where_triangles_wind_against_their_normals)
{
    struct arena arena = {0};
    struct mesh mesh = with_tangents(mesh_of(3, PAIR, FRONT, MIRRORED, (uint32_t[]){0, 2, 1}, 1), &arena);
    assert_tangent(&mesh, 0, (float[]){1, 0, 0, 1});
    arena_finish(&arena);
}

/* Few places and coordinates, so that there are collapsed triangles, unmapped ones, and edges with many. */
TEST(tangents_depend_neither_on_which_vertices_are_shared_nor_on_scale)
{
    enum { ROWS = 12, CORNERS = 90 };
    for (int round = 0; round < 200; round++) {
        struct arena arena = {0};
        float points[ROWS * 3], normals[CORNERS * 3] = {0}, uvs[ROWS * 2], own_points[CORNERS * 3],
                                                  own_uvs[CORNERS * 2];
        uint32_t corners[CORNERS], own_corners[CORNERS];
        float scale = ldexpf(1, (int)unit_random(80) - 40);
        for (size_t i = 0; i < COUNT_OF(points); i++)
            points[i] = (float)unit_random(4);
        for (size_t i = 0; i < COUNT_OF(uvs); i++)
            uvs[i] = (float)unit_random(4);
        for (size_t i = 0; i < CORNERS; i++) {
            size_t row = corners[i] = unit_random(ROWS);
            own_corners[i] = (uint32_t)i;
            normals[i * 3 + 2] = 1;
            vec3_store(own_points, i, glms_vec3_scale(vec3_at(points, row), scale));
            own_uvs[i * 2] = uvs[row * 2];
            own_uvs[i * 2 + 1] = uvs[row * 2 + 1];
        }
        struct mesh shared = with_tangents(mesh_of(ROWS, points, normals, uvs, corners, CORNERS / 3), &arena);
        struct mesh own =
            with_tangents(mesh_of(CORNERS, own_points, normals, own_uvs, own_corners, CORNERS / 3), &arena);
        assert_int_equal(own.vertices.rows, CORNERS);
        for (size_t i = 0; i < CORNERS; i++) {
            const float *tangent = at_corner(&own, ATTRIBUTE_TANGENT, i);
            assert_memory_equal(at_corner(&shared, ATTRIBUTE_POSITION, i), points + (size_t)corners[i] * 3,
                                3 * sizeof(float));
            assert_float_equal(tangent[2], 0, 1e-6);
            if (tangent[0] != 1) /* which is also what a corner in no group has */
                assert_tangent(&shared, i, tangent);
        }
        arena_finish(&arena);
    }
}

TEST(updated_tangents_are_those_that_would_be_made_afresh_or_are_refused)
{
    enum { ROWS = 12, CORNERS = 60, ROUNDS = 300 };
    int refused = 0, split = 0;
    for (int round = 0; round < ROUNDS; round++) {
        struct arena arena = {0};
        float points[ROWS * 3], normals[ROWS * 3], uvs[ROWS * 2];
        uint32_t corners[CORNERS];
        for (size_t i = 0; i < COUNT_OF(points); i++) {
            points[i] = (float)unit_random(3);
            normals[i] = (float)(i % 3 == 2);
            uvs[i % COUNT_OF(uvs)] = (float)unit_random(2);
        }
        for (size_t i = 0; i < CORNERS; i++)
            corners[i] = unit_random(ROWS);
        const struct mesh source = mesh_of(ROWS, points, normals, uvs, corners, CORNERS / 3);
        const struct mesh kept = with_tangents(source, &arena);
        points[unit_random(ROWS * 3)] += 1;
        normals[unit_random(ROWS * 3)] += 1;
        bool updated = tangents_update(&kept, &source, (struct tangent_space[]){tangents_plain_space(false)});
        const struct mesh fresh = with_tangents(source, &arena);
        refused += !updated;
        split += updated && kept.vertices.rows > ROWS;
        for (size_t i = 0; updated && i < CORNERS * kept.vertices.count; i++) {
            const struct attribute *each = &kept.vertices.items[i / CORNERS];
            assert_memory_equal(at_corner(&kept, each->name, i % CORNERS), at_corner(&fresh, each->name, i % CORNERS),
                                (size_t)each->size * sizeof(float));
        }
        arena_finish(&arena);
    }
    assert_in_range(refused, ROUNDS / 10, ROUNDS);
    assert_in_range(split, ROUNDS / 10, ROUNDS);
}

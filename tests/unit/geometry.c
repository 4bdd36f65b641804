#include <string.h>

#include "base/text.h"
#include "model/crease.h"
#include "scene/cameras/camera.h"
#include "scene/objects/read_mesh.h"
#include "unit.h"

/* As a scene's `mesh` key gives it. */
static struct mesh build(struct arena *arena, const char *name, const char *parameters)
{
    struct error err;
    const struct model *model;
    char *yaml = text_format(arena, "{%s: %s}", name, parameters);
    const struct node *node = node_parse_yaml(arena, "test", &(struct buffer){yaml, strlen(yaml), 0}, "", &err);
    struct model_files files = {0};
    assert_true(field_mesh(&(struct reader){arena, &err, "mesh", &files}, NULL, node, &model));
    map_finish(&files.made, NULL);
    return model->parts->surface->mesh;
}

static void assert_near(vec3s got, vec3s wanted, float within)
{
    for (int c = 0; c < 3; c++)
        assert_float_equal(got.raw[c], wanted.raw[c], within);
}

TEST(the_sphere_has_its_published_vertices)
{
    static const struct {
        size_t index;
        vec3s at;
    } published[] = {{7, {{0, 1, 0}}},
                     {21, {{0, 0.951057F, 0.309017F}}},
                     {22, {{0.095492F, 0.951057F, 0.293893F}}},
                     {23, {{0.181636F, 0.951057F, 0.25F}}},
                     {26, {{0.309017F, 0.951057F, 0}}},
                     {34, {{-0.25F, 0.951057F, -0.181636F}}}};
    struct arena arena = {0};
    struct mesh mesh = build(&arena, "sphere", "{radius: 1, slices: 20}");
    assert_int_equal(mesh.vertices.rows, 11 * 21);
    assert_int_equal(mesh.index_count, 3 * 20 * 20);
    for (size_t i = 0; i < COUNT_OF(published); i++)
        assert_near(vec3_at(mesh.points, published[i].index), published[i].at, 1e-6F);
    const float *uv = attributes_find(&mesh.vertices, ATTRIBUTE_TEXCOORD)->values + (size_t)26 * 2;
    assert_float_equal(uv[0], 0.25, 1e-6);
    assert_float_equal(uv[1], 0.9, 1e-6);
    arena_finish(&arena);
}

static vec3s face_normal(const struct mesh *mesh, const uint32_t *corner)
{
    vec3s a = vec3_at(mesh->points, corner[0]);
    return glms_vec3_cross(glms_vec3_sub(vec3_at(mesh->points, corner[1]), a),
                           glms_vec3_sub(vec3_at(mesh->points, corner[2]), a));
}

static bool same_place(const struct mesh *mesh, uint32_t a, uint32_t b)
{
    return glms_vec3_distance(vec3_at(mesh->points, a), vec3_at(mesh->points, b)) < 1e-5F;
}

static size_t count_edges(const struct mesh *mesh, const uint32_t *corners, size_t count, uint32_t from, uint32_t to)
{
    size_t found = 0;
    for (size_t i = 0; i < count * 3; i++)
        found += same_place(mesh, corners[i], from) && same_place(mesh, corners[i / 3 * 3 + (i + 1) % 3], to);
    return found;
}

/* Each edge is matched by one that runs the other way, the volume is positive, and normals agree with the winding. */
static void assert_closed_and_outward(const struct mesh *mesh, struct arena *arena)
{
    const uint32_t *corners;
    size_t count = mesh_triangles(mesh, arena, &corners);
    const float *normals = attributes_find(&mesh->vertices, ATTRIBUTE_NORMAL)->values;
    float volume = 0;
    for (size_t i = 0; i < count * 3; i++) {
        uint32_t from = corners[i], to = corners[i / 3 * 3 + (i + 1) % 3];
        vec3s normal = face_normal(mesh, corners + i / 3 * 3);
        assert_int_equal(count_edges(mesh, corners, count, from, to), count_edges(mesh, corners, count, to, from));
        assert_true(glms_vec3_dot(normal, vec3_at(normals, from)) > -1e-7F);
        volume += glms_vec3_dot(normal, vec3_at(mesh->points, from)) / 18;
    }
    assert_true(volume > 0.01F);
}

TEST(solid_primitives_are_closed_and_face_outward)
{
    for (int round = 0; round < 12; round++) {
        struct arena arena = {0};
        uint32_t a = 3 + unit_random(9), b = 3 + unit_random(7);
        const struct mesh meshes[] = {
            build(&arena, "cube", text_format(&arena, "{size: [%u, 1, 0.%u]}", a, b)),
            build(&arena, "sphere", text_format(&arena, "{slices: %u}", a)),
            build(&arena, "torus", text_format(&arena, "{segments: %u, sides: %u}", a, b)),
            build(&arena, "cylinder", text_format(&arena, "{sides: %u, height: %u}", a, b)),
        };
        for (size_t i = 0; i < COUNT_OF(meshes); i++)
            assert_closed_and_outward(&meshes[i], &arena);
        arena_finish(&arena);
    }
}

TEST(each_cap_of_a_cylinder_is_a_fan_that_faces_away)
{
    struct arena arena = {0};
    struct mesh mesh = build(&arena, "cylinder", "{sides: 4, height: 2}");
    float heights = 0;
    int fans = 0;
    for (const struct draw_range *range = mesh.ranges; range < mesh.ranges + mesh.range_count; range++) {
        uint32_t first = (uint32_t)range->first;
        if (range->mode != DRAW_FAN)
            continue;
        float y = vec3_at(mesh.points, first).y;
        assert_near(vec3_unit(face_normal(&mesh, (uint32_t[]){first, first + 1, first + 2})), (vec3s){{0, y, 0}},
                    1e-6F);
        heights += y;
        fans++;
    }
    assert_int_equal(mesh.range_count, 3);
    assert_int_equal(fans, 2);
    assert_float_equal(heights, 0, 1e-6);
    arena_finish(&arena);
}

TEST(made_normals_keep_a_cube_sharp_and_a_sphere_smooth)
{
    struct arena arena = {0};
    struct mesh cube = build(&arena, "cube", "{}"), sphere = build(&arena, "sphere", "{radius: 1, slices: 40}");
    crease_make_normals(&cube, NULL, &arena);
    crease_make_normals(&sphere, NULL, &arena);
    assert_int_equal(cube.index_count, 36);
    assert_int_equal(sphere.index_count, 40 * 20 * 6);
    for (size_t i = 0; i < cube.index_count; i++)
        assert_near(vec3_at(attributes_find(&cube.vertices, ATTRIBUTE_NORMAL)->values, cube.indices[i]),
                    vec3_unit(face_normal(&cube, cube.indices + i / 3 * 3)), 1e-6F);
    for (size_t i = sphere.index_count / 4; i < sphere.index_count / 2; i++)
        assert_near(vec3_at(attributes_find(&sphere.vertices, ATTRIBUTE_NORMAL)->values, sphere.indices[i]),
                    vec3_at(sphere.points, sphere.indices[i]), 0.02F);
    arena_finish(&arena);
}

TEST(a_cube_corner_projects_where_the_textbook_says)
{
    struct camera camera = camera_default;
    camera.given = FIELD_BIT(CAMERA_POSITION) | FIELD_BIT(CAMERA_NEAR) | FIELD_BIT(CAMERA_FAR);
    camera.position = (vec3s){{0, 0, 3}};
    camera.fov = 60;
    camera.near = 1;
    camera.far = 20;
    struct framing_points none = {0};
    struct extent extent = camera_measure(&camera, &none);
    struct viewpoint seen = camera_viewpoint(&camera, &extent, &none, &view_defaults);
    assert_float_equal(((const float *)&seen.view)[14], -3, 1e-6);
    vec4s clip = glms_mat4_mulv(glms_mat4_mul(seen.projection, seen.view), (vec4s){{0.5F, 0.5F, 0.5F, 1}});
    /* 2.5 away, with cot 30 degrees = 1.7320508, at 4:3. */
    assert_near(glms_vec3_divs(glms_vec3(clip), clip.w), (vec3s){{0.2598076F, 0.3464102F, 0.2631579F}}, 1e-6F);
    assert_near(glms_mat4_mulv3(camera_turn(&extent, 90), (vec3s){{0, 0, 1}}, 1), (vec3s){{1, 0, 0}}, 1e-6F);
}

TEST(tracks_step_slide_and_curve)
{
    static const float times[] = {1, 3}, values[] = {2, 6}, cubic[] = {0, 2, 1, 0, 6, 0};
    static const struct {
        enum interpolation interpolation;
        float time, value;
    } cases[] = {{INTERPOLATE_LINEAR, 0, 2},  {INTERPOLATE_LINEAR, 1.5F, 3}, {INTERPOLATE_LINEAR, 9, 6},
                 {INTERPOLATE_STEP, 2.9F, 2}, {INTERPOLATE_STEP, 3, 6},      {INTERPOLATE_CUBIC, 2, 4.25F},
                 {INTERPOLATE_CUBIC, 3, 6}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct track track = {0,
                              TRACK_WEIGHTS,
                              cases[i].interpolation,
                              1,
                              2,
                              times,
                              cases[i].interpolation == INTERPOLATE_CUBIC ? cubic : values};
        float got;
        track_sample(&track, cases[i].time, &got);
        assert_float_equal(got, cases[i].value, 1e-6);
    }
}

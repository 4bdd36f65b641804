/* Bad input is an error value, and leaves everything fit for use. */
#include <math.h>
#include <stdio.h>

#include "helpers.h"

TEST(a_chain_of_calls_keeps_its_first_error)
{
    struct glshot_error *error = NULL;
    struct glshot_renderer *renderer = software_renderer();
    struct glshot_scene *scene = glshot_scene_load("missing.glb", NULL, &error);
    assert_false(glshot_object_set_matrix(glshot_scene_add(scene, NULL, NULL, &error), NULL, &error));
    assert_null(glshot_render(renderer, scene, NULL, NULL, &error));
    assert_string_equal(error->file, "missing.glb");
    assert_error(&error, GLSHOT_ERROR_INPUT, "missing.glb");
    assert_null(glshot_render(NULL, NULL, NULL, NULL, NULL));
    assert_null(glshot_compare(NULL, NULL, NULL, NULL));
    assert_null(glshot_encode(NULL, NULL, NULL));
    assert_null(glshot_scene_load(NULL, NULL, NULL));
    assert_null(glshot_mesh_create(NULL, NULL));
    assert_null(glshot_renderer_create(with("device", "tpu", NULL), &error));
    assert_error(&error, GLSHOT_ERROR_INPUT, "auto, gpu, software");
    glshot_renderer_destroy(renderer);
    renderer = glshot_renderer_create(with("device", "999", NULL), &error);
    assert_null(glshot_renderer_driver(renderer, &error));
    assert_error(&error, GLSHOT_ERROR_MACHINE, "no device 999");
    glshot_renderer_destroy(renderer);
}

TEST(wrong_settings_are_named)
{
    static const char *const cases[][5] = {
        {"did you mean `angle`", "angel", "3"},
        {"one of color|depth", "channels", "color,dept"},
        {"`zoom` must be a number", "zoom", "nan"},
        {"has a value", "camera", "x", "camera/fov", "3"},
        {"does not fit", "lights/0/direction", "1,1,1", "lights/x", "3"},
        {"does not fit", "lights/99999999999999999999/direction", "1,1,1"},
        {"no shot `side`", "shot", "side"},
        {"limit", "resolution", "99999"},
        {"none.hdr", "environment", "none.hdr"},
    };
    struct glshot_error *error = NULL;
    struct glshot_renderer *renderer = software_renderer();
    struct glshot_scene *scene = scene_of("cube");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_null(glshot_render(renderer, scene, NULL, with(cases[i][1], cases[i][2], cases[i][3], cases[i][4], NULL),
                                  &error));
        assert_error(&error, GLSHOT_ERROR_INPUT, cases[i][0]);
    }
    glshot_frame_destroy(draw(renderer, scene, NULL, with("resolution", "8", NULL)));
    assert_true(glshot_object_remove(glshot_scene_next_object(scene, NULL), NULL));
    assert_null(glshot_render(renderer, scene, NULL, with("resolution", "8", "channels", "color,depth", NULL), &error));
    assert_error(&error, GLSHOT_ERROR_INCOMPLETE, "blank");
    glshot_scene_destroy(scene);
    scene = glshot_scene_load("mirror-ball", NULL, NULL);
    assert_null(glshot_scene_add(scene, NULL, with("mesh", "cube", NULL), &error));
    assert_error(&error, GLSHOT_ERROR_INPUT, "with passes");
    glshot_scene_destroy(scene);
    glshot_renderer_destroy(renderer);
}

TEST(wrong_meshes_matrices_and_cameras_are_refused)
{
    const float points[] = {0, 0, 0, 1, 0, 0, 0, 1, 0}, broken[9] = {[7] = NAN}, levels[12] = {255};
    const size_t size = sizeof(struct glshot_mesh_desc);
    const struct {
        const char *message;
        struct glshot_mesh_desc desc;
    } meshes[] = {
        {"set `size`", {0, 3, points}},
        {"not 0", {size, 0, points}},
        {"1 to 100000000", {size, SIZE_MAX, points}},
        {"position of vertex 2", {size, 3, broken}},
        {"divide levels", {size, 3, points, .colors = levels}},
        {"face 0 names vertex 3", {size, 3, points, .faces = (uint32_t[]){0, 1, 3}, 1}},
        {"whole faces", {size, 2, points}},
        {"not -1", {size, 3, points, .corners = -1}},
    };
    struct glshot_error *error = NULL;
    struct glshot_mesh *mesh = glshot_mesh_create(&(struct glshot_mesh_desc){size, 3, points}, NULL);
    for (size_t i = 0; i < sizeof meshes / sizeof *meshes; i++) {
        assert_false(glshot_mesh_replace(mesh, &meshes[i].desc, &error));
        assert_error(&error, GLSHOT_ERROR_INPUT, meshes[i].message);
    }
    assert_false(glshot_mesh_set_positions(mesh, points, NULL, 2, &error));
    assert_error(&error, GLSHOT_ERROR_INPUT, "has 3 vertices");
    struct glshot_renderer *renderer = software_renderer();
    struct glshot_scene *scene = glshot_scene_create(NULL, NULL);
    const double columns[] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 2, 3, 1};
    assert_false(glshot_object_set_matrix(glshot_scene_add(scene, mesh, NULL, NULL), columns, &error));
    assert_error(&error, GLSHOT_ERROR_INPUT, "transposed");
    struct glshot_camera camera = {sizeof camera, {1, 0, 0, 0, 0, -1, 0, 0, 0, 0, 1, -3, 0, 0, 0, 1}, 8, 8, 4, 4};
    const char *const refusals[] = {"mirrors", "the picture's size", "`zoom` cannot change"};
    for (int i = 0; i < 3; i++) {
        camera.camera_to_world[5] = i ? 1 : -1;
        assert_null(glshot_render(renderer, scene, &camera, i == 2 ? with("zoom", "2", NULL) : NULL, &error));
        assert_error(&error, GLSHOT_ERROR_INPUT, refusals[i]);
    }
    glshot_frame_destroy(draw(renderer, scene, &camera, with("resolution", "8", NULL)));
    glshot_scene_destroy(scene);
    glshot_mesh_destroy(mesh);
    glshot_renderer_destroy(renderer);
}

TEST(structs_may_come_from_an_older_or_a_newer_header)
{
    const float points[] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
    struct glshot_error *error = NULL;
    struct {
        struct glshot_mesh_desc desc;
        int later;
    } grown = {{offsetof(struct glshot_mesh_desc, corners), 3, points, .corners = 9}};
    struct glshot_mesh *mesh = glshot_mesh_create(&grown.desc, &error);
    grown.desc.size = offsetof(__typeof__(grown), later) + sizeof grown.later;
    grown.desc.corners = 3;
    assert_true(glshot_mesh_replace(mesh, &grown.desc, &error));
    grown.later = 1;
    assert_false(glshot_mesh_replace(mesh, &grown.desc, &error));
    assert_error(&error, GLSHOT_ERROR_INPUT, "does not know");
    glshot_mesh_destroy(mesh);
}

TEST(any_keys_and_values_give_a_frame_or_an_error)
{
    static const char *const words[] = {"",          "0",         "1",         "-1",     "1e99",     "true",
                                        "#f00",      "1,2,3",     "cube",      "pixels", "lights",   "camera",
                                        "mesh",      "material",  "color_map", "matrix", "textures", "environment",
                                        "positions", "direction", "channels"};
    const uint32_t count = sizeof words / sizeof *words;
    struct glshot_renderer *renderer = software_renderer();
    struct glshot_scene *scene = scene_of("cube");
    for (int round = 0; round < 3000; round++) {
        struct glshot_error *error = NULL;
        struct glshot_settings *settings = round % 2 ? with("resolution", "4", NULL) : with("mesh", "cube", NULL);
        for (uint32_t keys = 1 + unit_random(2); keys; keys--) {
            char key[64];
            int length = snprintf(key, sizeof key, "%s", words[10 + unit_random(count - 10)]);
            for (uint32_t depth = unit_random(3); depth; depth--)
                length += snprintf(key + length, sizeof key - (size_t)length, "/%s", words[unit_random(count)]);
            if (unit_random(4))
                glshot_settings_set(settings, key, unit_random(8) ? words[unit_random(count)] : NULL);
            else if (unit_random(2))
                glshot_settings_set_numbers(settings, key, (double[16]){1, NAN}, unit_random(17));
            else
                glshot_settings_set_image(
                    settings, key,
                    &(struct glshot_image){sizeof(struct glshot_image), "rgba", 1, 1, (int)unit_random(5)});
        }
        struct glshot_frame *frame = round % 2 ? glshot_render(renderer, scene, NULL, settings, &error) : NULL;
        struct glshot_object *object = round % 2 ? NULL : glshot_scene_add(scene, NULL, settings, &error);
        assert_true((frame || object) != (error && *error->message));
        assert_true(!object || glshot_object_remove(object, NULL));
        glshot_frame_destroy(frame);
        glshot_error_destroy(error);
    }
    glshot_scene_destroy(scene);
    glshot_renderer_destroy(renderer);
}

#include <math.h>

#include "helpers.h"

static double between(double least, double most)
{
    return least + (most - least) * unit_random(10000) / 10000;
}

/* A small square lies where OpenCV's formula puts one pixel's centre. */
TEST(a_camera_projects_as_opencv_does_in_either_convention_and_far_from_the_origin)
{
    static const float corners[] = {-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, -1, 0, 1, 1, 0, -1, 1, 0};
    struct glshot_renderer *renderer = software_renderer();
    struct glshot_scene *scene = glshot_scene_create(NULL, NULL);
    struct glshot_mesh *mesh =
        glshot_mesh_create(&(struct glshot_mesh_desc){sizeof(struct glshot_mesh_desc), 6, corners}, NULL);
    struct glshot_object *square = glshot_scene_add(scene, mesh, NULL, NULL);
    glshot_mesh_destroy(mesh);
    for (int round = 0; round < 40; round++) {
        int u = (int)unit_random(40), v = (int)unit_random(30);
        double z = between(1, 9), turn = between(-3, 3), c = cos(turn), s = sin(turn), flip = round % 2 ? -1 : 1;
        const double at[] = {between(-5, 5) + (round % 4 < 2 ? 0 : 4e6), between(-5, 5), between(-5, 5)};
        struct glshot_camera camera = {sizeof camera,
                                       {c, 0, s * flip, at[0], 0, flip, 0, at[1], -s, 0, c * flip, at[2], 0, 0, 0, 1},
                                       between(30, 60),
                                       between(30, 60),
                                       between(10, 30),
                                       between(10, 20),
                                       round % 2 ? GLSHOT_OPENGL : GLSHOT_OPENCV};
        double x = (u + 0.5 - camera.cx) / camera.fx * z, y = (v + 0.5 - camera.cy) / camera.fy * z, half = z / 60 / 8;
        const double matrix[] = {c * half,  0, s * half, at[0] + c * x + s * z, 0, half, 0, at[1] + y,
                                 -s * half, 0, c * half, at[2] - s * x + c * z, 0, 0,    0, 1};
        assert_true(glshot_object_set_matrix(square, matrix, NULL));
        struct glshot_frame *frame =
            draw(renderer, scene, &camera, with("resolution", "40x30", "channels", "depth,mask", NULL));
        for (int i = 0; i < 40 * 30; i++)
            assert_int_equal(((const uint8_t *)frame->mask->data)[i], i == v * 40 + u ? 255 : 0);
        assert_float_equal(((const float *)frame->depth->data)[v * 40 + u], z, 1e-4);
        assert_float_equal(frame->camera->cy, camera.cy, 1e-4);
        for (int i = 0; i < 16; i++)
            assert_float_equal(frame->camera->camera_to_world[i], camera.camera_to_world[i], 1e-4);
        glshot_frame_destroy(frame);
    }
    glshot_scene_destroy(scene);
    glshot_renderer_destroy(renderer);
}

TEST(a_frames_camera_sees_the_same_again_and_an_angle_turns_the_scene_before_it)
{
    struct glshot_renderer *renderer = software_renderer();
    struct glshot_scene *scene = scene_of("torus");
    struct glshot_frame *front = draw(renderer, scene, NULL, with("resolution", "48", "channels", "mask", NULL));
    struct glshot_frame *turned =
        draw(renderer, scene, NULL, with("resolution", "48", "channels", "mask", "angle", "50", NULL));
    struct glshot_frame *again = draw(renderer, scene, turned->camera, with("channels", "mask", NULL));
    struct glshot_frame *by_angle = draw(renderer, scene, front->camera, with("channels", "mask", "angle", "50", NULL));
    assert_false(same_frames(front, turned));
    assert_true(same_frames(again, turned));
    assert_true(same_frames(by_angle, turned));
    struct glshot_camera clipped = *front->camera;
    struct glshot_error *error = NULL;
    clipped.z_far = 0.01;
    assert_null(glshot_render(renderer, scene, &clipped, NULL, &error));
    assert_error(&error, GLSHOT_ERROR_INCOMPLETE, "blank");
    struct glshot_frame *frames[] = {front, turned, again, by_angle};
    for (int i = 0; i < 4; i++)
        glshot_frame_destroy(frames[i]);
    glshot_scene_destroy(scene);
    glshot_renderer_destroy(renderer);
}

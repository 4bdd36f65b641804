/* Scenes and images from files and from memory. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "helpers.h"

static void put(const char *path, const void *data, size_t size)
{
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(data, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

static void put_text(const char *path, const char *text)
{
    put(path, text, strlen(text));
}

static void put_image(const char *path, const struct glshot_image *image)
{
    struct glshot_bytes *bytes = glshot_encode(image, path, NULL);
    assert_non_null(bytes);
    put(path, bytes->data, bytes->size);
    glshot_bytes_destroy(bytes);
}

static struct glshot_image one_pixel(const uint8_t rgb[3])
{
    return (struct glshot_image){sizeof(struct glshot_image), rgb, 1, 1, 3};
}

#define SQUARE "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1 4/1\n"

static void assert_albedo(const struct glshot_frame *frame, int x, int channel)
{
    const float *pixel = (const float *)frame->albedo->data + (ptrdiff_t)3 * (4 * frame->albedo->width + x);
    for (int c = 0; c < 3; c++)
        assert_float_equal(pixel[c], c == channel, 0.01);
}

TEST(files_may_be_rewritten_or_deleted_once_they_are_added)
{
    struct glshot_renderer *renderer = software_renderer();
    struct glshot_error *error = NULL;
    put_text("a.mtl", "newmtl m\nKd 1 1 1\nmap_Kd a.png\n");
    put_text("a.obj", "mtllib a.mtl\n" SQUARE);
    put_image("a.png", (struct glshot_image[]){one_pixel((uint8_t[]){255, 0, 0})});
    struct glshot_scene *scene = glshot_scene_load("a.obj", NULL, &error);
    put_text("a.obj", "mtllib a.mtl\n\n" SQUARE);
    put_image("a.png", (struct glshot_image[]){one_pixel((uint8_t[]){0, 255, 0})});
    glshot_scene_add(scene, NULL, with("mesh", "a.obj", "translate", "2,0,0", NULL), &error);
    put_text("a.obj", "mtllib a.mtl\n\n\n" SQUARE);
    put_image("a.png", (struct glshot_image[]){one_pixel((uint8_t[]){0, 0, 255})});
    glshot_scene_add(scene, NULL, with("mesh", "a.obj", "translate", "4,0,0", NULL), &error);
    put_image("a.png", (struct glshot_image[]){one_pixel((uint8_t[]){255, 0, 0})});
    glshot_scene_add(scene, NULL,
                     with("mesh/plane/size", "2", "translate", "6,0,0", "material/color_map", "a.png", NULL), &error);
    assert_no_error(error);
    assert_int_equal(unlink("a.png") | unlink("a.obj") | unlink("a.mtl"), 0);
    struct glshot_frame *frame = draw(
        renderer, scene, NULL, with("resolution", "32x8", "channels", "albedo", "fit", "view", "elevation", "0", NULL));
    for (int i = 0; i < 4; i++)
        assert_albedo(frame, 4 + 8 * i, i % 3);
    glshot_frame_destroy(frame);
    glshot_scene_destroy(scene);
    glshot_renderer_destroy(renderer);
}

TEST(a_model_from_memory_that_lacks_a_map_is_incomplete)
{
    static const char model[] = "mtllib lost.mtl\n" SQUARE;
    struct glshot_renderer *renderer = software_renderer();
    struct glshot_error *error = NULL;
    put_text("lost.mtl", "newmtl m\nmap_Kd lost.png\n");
    put_text("lost.obj", model);
    struct glshot_scene *scenes[] = {glshot_scene_load_memory("nowhere.obj", model, strlen(model), NULL, &error),
                                     scene_of("lost.obj")};
    for (int i = 0; i < 2; i++) {
        assert_null(glshot_render(renderer, scenes[i], NULL, with("resolution", "8", NULL), &error));
        assert_error(&error, GLSHOT_ERROR_INCOMPLETE, "lost.png");
        struct glshot_frame *frame =
            draw(renderer, scenes[i], NULL, with("resolution", "8", "allow_incomplete", "true", NULL));
        assert_true(frame->incomplete && frame->warning_count == 1 && strstr(*frame->warnings, "lost.png"));
        glshot_frame_destroy(frame);
    }
    glshot_scene_add(scenes[1], NULL, with("mesh", "cube", NULL), &error);
    glshot_object_remove(glshot_scene_next_object(scenes[1], NULL), &error);
    glshot_frame_destroy(draw(renderer, scenes[1], NULL, with("resolution", "8", NULL)));
    glshot_scene_destroy(scenes[0]);
    glshot_scene_destroy(scenes[1]);
    glshot_renderer_destroy(renderer);
}

TEST(a_model_that_is_added_reads_only_what_is_near_it)
{
    struct glshot_renderer *renderer = software_renderer();
    assert_int_equal(mkdir("inner", 0777), 0);
    put_image("outside.png", (struct glshot_image[]){one_pixel((uint8_t[]){0, 255, 0})});
    put_text("inner/a.mtl", "newmtl m\nKd 1 1 1\nmap_Kd ../outside.png\n");
    put_text("inner/a.obj", "mtllib a.mtl\n" SQUARE);
    for (int allowed = 0; allowed < 2; allowed++) {
        struct glshot_error *error = NULL;
        struct glshot_scene *scene = glshot_scene_create(allowed ? with("allow_read", ".", NULL) : NULL, &error);
        glshot_scene_add(scene, NULL, with("mesh", "inner/a.obj", NULL), &error);
        struct glshot_frame *frame =
            glshot_render(renderer, scene, NULL, with("resolution", "8", "channels", "albedo", NULL), &error);
        if (allowed)
            assert_albedo(frame, 4, 1);
        else
            assert_error(&error, GLSHOT_ERROR_INCOMPLETE, "outside the folders");
        glshot_frame_destroy(frame);
        glshot_scene_destroy(scene);
    }
    glshot_renderer_destroy(renderer);
}

TEST(an_image_from_memory_is_a_map_in_any_layout)
{
    const uint8_t padded[2][8] = {{0, 0, 255}, {255, 0, 0}};
    const uint16_t shorts[] = {65535, 0, 0, 65535, 0, 0, 65535, 65535};
    const float floats[] = {1, 0, 0, 0, 0, 1};
    const struct glshot_image images[] = {{sizeof *images, padded[1], 1, 2, 3, GLSHOT_UINT8, -8},
                                          {sizeof *images, shorts, 1, 2, 4, GLSHOT_UINT16},
                                          {sizeof *images, floats, 1, 2, 3, GLSHOT_FLOAT}};
    struct glshot_renderer *renderer = software_renderer();
    for (int i = 0; i < 3; i++) {
        struct glshot_scene *scene = glshot_scene_create(NULL, NULL);
        struct glshot_settings *settings = with("mesh", "plane", "material/color_map/filter", "nearest", NULL);
        glshot_settings_set_image(settings, "material/color_map/pixels", &images[i]);
        assert_non_null(glshot_scene_add(scene, NULL, settings, NULL));
        struct glshot_frame *frame = draw(renderer, scene, NULL, with("resolution", "16", "channels", "albedo", NULL));
        assert_albedo(frame, 8, 0);
        assert_albedo(frame, 8 + 7 * 16, 2);
        glshot_frame_destroy(frame);
        glshot_scene_destroy(scene);
    }
    glshot_renderer_destroy(renderer);
}

TEST(a_frame_is_held_to_rounding_against_its_own_drivers_golden)
{
    struct glshot_renderer *renderer = software_renderer();
    struct glshot_scene *scene = scene_of("torus");
    struct glshot_frame *first = draw(renderer, scene, NULL, with("resolution", "64", NULL));
    struct glshot_frame *brighter = draw(renderer, scene, NULL, with("resolution", "64", "exposure", "0.04", NULL));
    const struct glshot_image golden = {sizeof golden, .path = "golden.png"};
    struct glshot_image unknown = *brighter->color;
    unknown.origin = NULL;
    put_image(golden.path, first->color);
    struct glshot_comparison *results[] = {
        glshot_compare(first->color, &golden, NULL, NULL), glshot_compare(brighter->color, &golden, NULL, NULL),
        glshot_compare(&unknown, &golden, NULL, NULL),
        glshot_compare(brighter->color, first->color, with("max_delta", "9", NULL), NULL)};
    assert_true(results[0]->match && !results[0]->differing_pixels && !results[0]->diff);
    assert_true(!results[1]->match && results[1]->max_delta > 1 && results[1]->diff->width == 64);
    assert_string_equal(results[1]->mode, "rounding");
    assert_string_equal(results[2]->mode, "drift");
    assert_true(results[3]->match && results[3]->differing_pixels == results[1]->differing_pixels);
    for (int i = 0; i < 4; i++)
        glshot_comparison_destroy(results[i]);
    glshot_frame_destroy(first);
    glshot_frame_destroy(brighter);
    glshot_scene_destroy(scene);
    glshot_renderer_destroy(renderer);
}

TEST(a_model_with_z_up_keeps_its_coordinates_under_a_matrix)
{
    struct glshot_renderer *renderer = software_renderer();
    put_text("a.stl", "solid\nfacet normal 0 0 1\nouter loop\nvertex -9 -9 5\nvertex 9 -9 5\nvertex 0 9 "
                      "5\nendloop\nendfacet\nendsolid\n");
    const struct glshot_camera camera = {
        sizeof camera, {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}, 4, 4, 2, 2, .width = 4, .height = 4};
    struct glshot_scene *scenes[] = {glshot_scene_load("a.stl", NULL, NULL), glshot_scene_load("a.stl", NULL, NULL),
                                     scene_of("a.stl")};
    double matrix[16];
    glshot_object_get_matrix(glshot_scene_next_object(scenes[2], NULL), matrix);
    assert_true(matrix[6] == 1 && matrix[9] == -1); /* so far it has been set upright */
    glshot_object_get_matrix(glshot_scene_next_object(scenes[1], NULL), matrix);
    assert_memory_equal(matrix, camera.camera_to_world, sizeof matrix);
    for (int i = 0; i < 3; i++) {
        matrix[11] = i;
        assert_true(!i || glshot_object_set_matrix(glshot_scene_next_object(scenes[i], NULL), matrix, NULL));
        struct glshot_frame *frame = draw(renderer, scenes[i], &camera, with("channels", "depth", NULL));
        assert_float_equal(((const float *)frame->depth->data)[5], 5 + i, 1e-4);
        glshot_frame_destroy(frame);
        glshot_scene_destroy(scenes[i]);
    }
    glshot_renderer_destroy(renderer);
}

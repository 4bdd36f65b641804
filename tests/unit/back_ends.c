/* The draw list, and what each back end makes of it. */
#include <stdlib.h>
#include <unistd.h>

#include "drawing.h"
#include "render/plan/instances.h"
#include "unit.h"

enum { SCENES = 24 };

static double between(double low, double high)
{
    return low + (high - low) * unit_random(10001) / 10000;
}

#define ONE_OF(...) one_of((const char *const[]){__VA_ARGS__}, COUNT_OF(((const char *const[]){__VA_ARGS__})))

static const char *one_of(const char *const *choices, size_t count)
{
    return choices[unit_random((uint32_t)count)];
}

/* No two of its faces lie in one plane with another object's, where either back end may show either. */
static void add_placement(struct buffer *text, double size)
{
    double values[9];
    for (size_t i = 0; i < COUNT_OF(values); i++)
        values[i] = between(-1, 1);
    buffer_printf(text, "translate: [%g, %g, %g], rotate: {axis: [%g, %g, 1], degrees: %g}, scale: [%g, %g, %g]}\n",
                  values[0], values[1], values[2], values[3], values[4], 180 * values[5],
                  values[6] < -0.5 ? -size : size, size * (1 + values[7] / 2), size * (1 + values[8] / 2));
}

static void add_objects(struct buffer *text, const char *mesh, const char *alpha, int copies)
{
    unsigned colour = unit_random(1 << 24);
    const char *extra =
        ONE_OF("", "alpha: blend,", "unlit: true,", "metallic: 1,", "clearcoat: 1, clearcoat_roughness: 0.5,");
    const char *cull = ONE_OF("", "", "cull: back,", "cull: front,");
    for (int i = 0; i < copies; i++) {
        buffer_printf(text, "- {mesh: %s, %s material: {%s roughness: 0.6, color: '#%06x%s'}, ", mesh, cull, extra,
                      colour, alpha);
        add_placement(text, copies > 3 ? 0.2 : 0.7);
    }
}

/* A mixed scene has draws that only the driver can rasterise, before and after a model that is worth the buffer. */
static void make_scene(struct buffer *text, bool mixed)
{
    buffer_printf(text, "resolution: %ux", 60 + unit_random(60));
    buffer_printf(text, "%u\n", 60 + unit_random(60));
    buffer_printf(text, "angle: %g\n", between(0, 360));
    buffer_printf(text, "%s\n", ONE_OF("", "", "samples: 1", "ortho: true", "shadow: true"));
    buffer_printf(text, "%s\n", ONE_OF("", "background: transparent", "zoom: 2.5"));
    buffer_puts(text, "objects:\n");
    for (int i = 0; i < 5; i++) {
        if (mixed && i == 2) {
            add_objects(text, "{sphere: {slices: 200, radius: 0.9}}", "", 1 + (int)unit_random(2));
        } else if (mixed && i % 2) {
            buffer_printf(
                text, "- {%s, ",
                ONE_OF("mesh: {cube: {size: 0.83}}, shader: own.frag",
                       "mesh: {torus: {radius: 0.83, tube: 0.21}}, shading: wireframe",
                       "mesh: {mode: lines, positions: [[-3, 0, 1], [3, 1, 0]]}, material: {color: '#ffffff80'}"));
            add_placement(text, 0.5);
        } else {
            const char *mesh = ONE_OF("cube", "torus", "cylinder", "plane", "sphere"),
                       *alpha = ONE_OF("", "", "80", "d0");
            add_objects(text, mesh, alpha, text_equal(mesh, "cube") ? 70 : 1 + (int)unit_random(3));
        }
    }
}

/* Triangles that cross may swap a sample, so a few pixels are let off. */
static void assert_agree(const struct image *a, const struct image *b, const char *text)
{
    size_t differing = 0;
    for (size_t i = 0; i < image_area(a); i++) {
        const uint8_t *first = a->pixels + 4 * i, *second = b->pixels + 4 * i;
        bool differs = abs(first[3] - second[3]) > 2;
        for (int c = 0; c < 3; c++)
            differs |= abs(first[c] * first[3] - second[c] * second[3]) > 2 * UINT8_MAX;
        differing += differs;
    }
    if (differing * 500 > image_area(a) || image_is_blank(a))
        fail_msg("%zu pixels differ in:\n%s", differing, text);
}

TEST(random_scenes_are_drawn_alike_by_each_back_end)
{
    char folder[] = "/tmp/glshot-back-ends-XXXXXX";
    assert_non_null(mkdtemp(folder));
    struct arena arena = {0};
    const char *shader = write_file(&arena, folder, "own.frag", "void main() { gl_FragColor = vec4(1, 0.5, 0, 0.6); }");
    struct renderer *renderer = renderer_create(&(struct render_options){.choice.device = GPU_DEVICE_SOFTWARE});
    struct frame frames[2] = {0};
    int with_buffer[2] = {0};
    for (int i = 0; i < SCENES; i++) {
        struct buffer text = {0};
        make_scene(&text, i % 2);
        const char *path = write_file(&arena, folder, "scene.yaml", text.data);
        struct scene scene = {0};
        struct warnings warnings = {0};
        struct error err = {0};
        bool ok = scene_load(&scene, path, &err);
        for (int forward = 0; ok && forward < 2; forward++)
            ok = renderer_draw(renderer, &(struct request){&scene, {VIEW_BIT(forward), .forward = forward}},
                               &frames[forward], &warnings, &err);
        if (!ok)
            fail_msg("%s in:\n%s", err.message, text.data);
        with_buffer[i % 2] += text_equal(frames[0].info.origin.back_end, ORIGIN_VISIBILITY);
        assert_string_equal(frames[1].info.origin.back_end, ORIGIN_ASKED);
        assert_agree(frames[0].images, frames[1].images, text.data);
        warnings_finish(&warnings);
        scene_finish(&scene);
        buffer_finish(&text);
        unlink(path);
    }
    if (frames[0].info.gpu.llvmpipe) { /* a mixed scene stays forward if it has one mesh both opaque and not */
        assert_int_equal(with_buffer[0], SCENES / 2);
        assert_in_range(with_buffer[1], SCENES / 3, SCENES / 2);
    }
    frame_finish(&frames[0]);
    frame_finish(&frames[1]);
    renderer_destroy(renderer);
    unlink(shader);
    assert_int_equal(rmdir(folder), 0);
    arena_finish(&arena);
}

TEST(objects_share_a_draw_if_they_differ_only_in_their_pose)
{
    char folder[] = "/tmp/glshot-instances-XXXXXX";
    assert_non_null(mkdtemp(folder));
    struct arena arena = {0};
    const char *path = write_file(&arena, folder, "scene.yaml",
                                  "objects:\n- {mesh: sphere}\n- {mesh: cube}\n- {mesh: sphere, scale: 2, name: b}\n"
                                  "- {mesh: {sphere: {slices: 9}}}\n- {mesh: sphere, material: {roughness: 0.1}}\n"
                                  "- {mesh: sphere, cull: front}\n- {mesh: sphere, shading: clay}\n"
                                  "- {mesh: sphere, blend: add}\n- {mesh: cube, translate: [1, 0, 0]}\n");
    const uint32_t groups[] = {0, 1, 0, 2, 3, 4, 5, 6, 1};
    struct scene scene = {0};
    struct setup setup = {0};
    struct error err = {0};
    if (!scene_load(&scene, path, &err) || !setup_make(&setup, &scene, &(struct view){0}, &err))
        fail_msg("%s", err.message);
    const struct instances *instances = instances_make(&setup, setup.objects, &(struct scene_cache){0}, &arena);
    assert_int_equal(instances->count, COUNT_OF(groups));
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        assert_int_equal(instances->items[i].group, groups[i]);
        assert_int_equal(instances->items[i].id, i + 1);
    }
    setup_finish(&setup);
    scene_finish(&scene);
    unlink(path);
    assert_int_equal(rmdir(folder), 0);
    arena_finish(&arena);
}

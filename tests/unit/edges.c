/* The lines of random white boxes on white, against rays cast at those boxes. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "drawing.h"
#include "unit.h"

enum { SCENES = 20, BOXES = 4, WIDTH = 160, HEIGHT = 120, STEPS = 400 };

struct box {
    vec3s centre, size;
};

static float random_between(float low, float high)
{
    return low + (high - low) * (float)unit_random(10001) / 10000;
}

static void write_scene(struct buffer *text, struct box *boxes, int round)
{
    buffer_printf(text, "resolution: %dx%d\nbackground: '#ffffff'\nedges: true\northo: %s\nzoom: %g\n", WIDTH, HEIGHT,
                  round % 3 ? "false" : "true", round % 4 ? 1.2 : 3.0);
    buffer_printf(text, "angle: %g\n", random_between(0, 360));
    buffer_printf(text, "elevation: %g\ntone_map: none\nobjects:\n", random_between(-60, 60));
    for (struct box *box = boxes; box < boxes + BOXES; box++) {
        for (int c = 0; c < 3; c++) {
            box->centre.raw[c] = random_between(-0.8F, 0.8F);
            box->size.raw[c] = random_between(0.2F, 1.5F);
        }
        buffer_printf(text,
                      "- {mesh: {cube: {size: 1}}, material: {color: '#ffffff', unlit: true}, cull: %s, "
                      "translate: [%.9g, %.9g, %.9g], scale: [%.9g, %.9g, %.9g]}\n",
                      unit_random(2) ? "back" : "none", box->centre.x, box->centre.y, box->centre.z,
                      box->size.x * (unit_random(2) ? 1.0 : -1.0), box->size.y, box->size.z);
    }
}

/* The boxes are first grown by `margin`, but for the point's own, which always shrinks a little. */
static bool is_hidden(const struct box *boxes, int own, vec3s point, const struct pinhole *camera, double margin)
{
    for (int b = 0; b < BOXES; b++) {
        double enter = 0, leave = INFINITY;
        for (int c = 0; c < 3; c++) {
            double way = camera->orthographic ? camera->to_world[c][2] : camera->to_world[c][3] - point.raw[c];
            double half = boxes[b].size.raw[c] / 2 + (b == own ? -1e-4 : margin),
                   off = boxes[b].centre.raw[c] - point.raw[c];
            enter = fmax(enter, fmin((off - half) / way, (off + half) / way));
            leave = fmin(leave, fmax((off - half) / way, (off + half) / way));
        }
        if (enter < leave)
            return true;
    }
    return false;
}

static void find_pixel(const struct pinhole *camera, vec3s point, int *x, int *y)
{
    double eye[3] = {0};
    for (int i = 0; i < 9; i++)
        eye[i / 3] += camera->to_world[i % 3][i / 3] * (point.raw[i % 3] - camera->to_world[i % 3][3]);
    double distance = camera->orthographic ? 1 : -eye[2];
    *x = (int)floor(camera->cx + camera->fl_x * eye[0] / distance);
    *y = (int)floor(camera->cy - camera->fl_y * eye[1] / distance);
}

/* Returns how many points it has found lines on. */
static int check_lines(const struct box *boxes, const struct frame *frame, const char *text)
{
    bool allowed[HEIGHT][WIDTH] = {0};
    int found = 0;
    for (int i = 0; i < BOXES * 12 * STEPS; i++) {
        int own = i / STEPS / 12, axis = i / STEPS % 3, corner = i / STEPS / 3 % 4, x, y;
        vec3s point = boxes[own].centre, size = boxes[own].size;
        point.raw[axis] += size.raw[axis] * ((float)(i % STEPS) / (STEPS - 1) - 0.5F);
        point.raw[(axis + 1) % 3] += size.raw[(axis + 1) % 3] * (corner % 2 ? 0.5F : -0.5F);
        point.raw[(axis + 2) % 3] += size.raw[(axis + 2) % 3] * (corner / 2 ? 0.5F : -0.5F);
        find_pixel(&frame->camera, point, &x, &y);
        for (int k = 0; k < 25 && !is_hidden(boxes, own, point, &frame->camera, -0.02); k++)
            if (x + k % 5 >= 2 && x + k % 5 < WIDTH + 2 && y + k / 5 >= 2 && y + k / 5 < HEIGHT + 2)
                allowed[y + k / 5 - 2][x + k % 5 - 2] = true;
        if (x < 0 || x >= WIDTH || y < 0 || y >= HEIGHT || is_hidden(boxes, own, point, &frame->camera, 0.04))
            continue;
        found++;
        if (*image_at(frame->images, x, y) > 170)
            fail_msg("no line at %d,%d in:\n%s", x, y, text);
    }
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        if (!allowed[i / WIDTH][i % WIDTH] && *image_at(frame->images, i % WIDTH, i / WIDTH) < 250)
            fail_msg("a hidden line at %d,%d in:\n%s", i % WIDTH, i / WIDTH, text);
    return found;
}

TEST(edges_show_just_where_rays_reach_them_and_are_the_same_in_a_window_drawn_forward)
{
    char folder[] = "/tmp/glshot-edges-XXXXXX";
    assert_non_null(mkdtemp(folder));
    struct arena arena = {0};
    struct renderer *renderer = renderer_create(&(struct render_options){.choice.device = GPU_DEVICE_SOFTWARE});
    struct frame whole = {0}, part = {0};
    const struct rect area = {38, 22, 71, 50};
    for (int round = 0; round < SCENES; round++) {
        struct buffer text = {0};
        struct box boxes[BOXES];
        write_scene(&text, boxes, round);
        const char *path = write_file(&arena, folder, "scene.yaml", text.data);
        struct scene scene = {0};
        struct warnings warnings = {0};
        struct error err = {0};
        if (!scene_load(&scene, path, &err) ||
            !renderer_draw(renderer, &(struct request){&scene}, &whole, &warnings, &err) ||
            !renderer_draw(renderer,
                           &(struct request){&scene, {VIEW_BIT(forward), .forward = true}, .window = {area, 1}}, &part,
                           &warnings, &err))
            fail_msg("%s in:\n%s", err.message, text.data);
        assert_true(check_lines(boxes, &whole, text.data) > STEPS);
        for (int y = 0; y < area.height; y++)
            assert_memory_equal(image_at(part.images, 0, y), image_at(whole.images, area.x, area.y + y),
                                4 * (size_t)area.width);
        warnings_finish(&warnings);
        scene_finish(&scene);
        buffer_finish(&text);
        unlink(path);
    }
    frame_finish(&whole);
    frame_finish(&part);
    renderer_destroy(renderer);
    assert_int_equal(rmdir(folder), 0);
    arena_finish(&arena);
}

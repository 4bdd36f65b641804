/* Windows of a picture, drawn by the driver in each dialect. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "drawing.h"
#include "unit.h"

enum { VERTEX, GEOMETRY, FRAGMENT };

/* Each draws the same picture at any resolution. */
struct example {
    const char *mesh;
    const char *stages[3];
};

#define SIZE "uniform vec2 u_resolution;\n"
#define CORE "#version 150\n" SIZE
#define SHOW(coordinate) "out vec4 c; void main() { c = vec4((" coordinate ") / u_resolution, 0, 1); }"
#define POINT "{positions: [[0.25, 0, 0]], mode: points}"

static const struct example examples[] = {
    {"fullscreen", {[FRAGMENT] = "void mainImage(out vec4 c, vec2 p) { c = vec4(p / iResolution.xy, 0, 1); }"}},
    {"fullscreen",
     {[FRAGMENT] = "precision mediump float;\n" SIZE "varying vec2 uv;\n#define P \\\n gl_FragCoord.xy\n"
                   "#define z 1\nvoid main() { gl_FragColor = vec4(P / u_resolution, uv.x * uv.y, z); }"}},
    {"fullscreen", {[FRAGMENT] = "#version 310 es\n" SIZE SHOW("gl_FragCoord.xy")}},
    {"fullscreen",
     {[FRAGMENT] = "#version 330\n#if 1\n#extension all : warn\n" SIZE SHOW("gl_FragCoord.xy") "\n#endif"}},
    {"fullscreen", {[FRAGMENT] = CORE "layout(origin_upper_left) in vec4 gl_FragCoord;" SHOW("gl_FragCoord.xy")}},
    {"fullscreen",
     {[FRAGMENT] = CORE "#if 0\nlayout(origin_upper_left)\n#else\nlayout(pixel_center_integer)\n#endif\n"
                        "in vec4\ngl_FragCoord;\n" SHOW("gl_FragCoord.xy + 0.5")}},
    {"fullscreen",
     {"#version 110\n#define w 2.0\nvarying vec4 p;\n"
      "void main() { p = gl_Vertex; gl_Position = gl_Vertex * w; if (p.z < 9.0) return; gl_Position = ftransform(); }",
      NULL, "varying vec4 p; void main() { gl_FragColor = vec4(p.xy * 0.5 + 0.5, 0, 1); }"}},
    {POINT,
     {CORE "in vec4 a_position; void main() { gl_Position = a_position; gl_PointSize = u_resolution.x / 8.0; }", NULL,
      CORE SHOW("gl_FragCoord.xy")}},
    {POINT,
     {CORE "in vec4 a_position; void main() { gl_Position = a_position; }",
      CORE "layout(points) in; layout(points, max_vertices = 2) out;\n"
           "void main() { gl_Position = gl_in[0].gl_Position; gl_PointSize = u_resolution.x / 8.0; EmitVertex();\n"
           "gl_Position.x -= 0.75; EmitVertex(); }",
      CORE SHOW("gl_FragCoord.xy")}},
    {"fullscreen",
     {"#version 400\nin vec4 a_position; void main() { gl_Position = a_position; }",
      "layout(triangles) in; layout(triangle_strip, max_vertices = 3) out; out vec2 p;\n"
      "void main() { for (int i = 0; i < 3; i++) { gl_Position = gl_in[i].gl_Position; p = gl_Position.xy;\n"
      "if (i == 0) EmitStreamVertex(0); else EmitVertex(); } }",
      "in vec2 p; out vec4 c; void main() { c = vec4(p * 0.5 + 0.5, 0, 1); }"}},
    {"sphere"},
};

static void draw(struct render_worker *worker, const char *scene, struct size size, struct window window,
                 struct frame *frame)
{
    draw_window(worker, scene, NULL, &(struct view){VIEW_BIT(resolution), .resolution = size}, window, frame);
}

/* Interpolation starts from other corners in a window, so a value may round the other way. */
static void assert_part(const char *scene, const struct image *whole, const struct image *part, struct window window)
{
    int left = window.area.x * window.scale, top = window.area.y * window.scale;
    assert_int_equal(part->width, window.area.width * window.scale);
    assert_int_equal(part->height, window.area.height * window.scale);
    for (int y = 0; y < part->height; y++)
        for (int i = 0; i < part->width * 4; i++)
            if (abs(part->pixels[y * part->width * 4 + i] - whole->pixels[((top + y) * whole->width + left) * 4 + i]) >
                1)
                fail_msg("%s differs at %d,%d, enlarged %d times", scene, left + i / 4, top + y, window.scale);
}

static void assert_not_flat(const struct image *image)
{
    assert_memory_not_equal(image->pixels, image->pixels + 4, (size_t)(image->width * image->height - 1) * 4);
}

static void check_windows(struct render_worker *worker, const char *scene, int row)
{
    const struct window tiles[] = {
        {{0, 0, 12, row}, 1}, {{12, 0, 20, row}, 1}, {{0, row, 12, 24 - row}, 1}, {{12, row, 20, 24 - row}, 1}};
    const struct window enlarged = {{4, 8, 20, 10}, 2};
    const struct size size = {32, 24}, doubled = {64, 48};
    struct frame whole = {0}, part = {0};
    draw(worker, scene, size, (struct window){0}, &whole);
    assert_not_flat(whole.images);
    for (size_t i = 0; i < COUNT_OF(tiles); i++) {
        draw(worker, scene, size, tiles[i], &part);
        assert_part(scene, whole.images, part.images, tiles[i]);
    }
    draw(worker, scene, size, enlarged, &part);
    draw(worker, scene, doubled, (struct window){0}, &whole);
    assert_part(scene, whole.images, part.images, enlarged);
    frame_finish(&whole);
    frame_finish(&part);
}

TEST(windows_show_their_part_of_the_whole_picture_in_every_dialect)
{
    static const char *const stages[] = {[VERTEX] = "vertex", [GEOMETRY] = "geometry", [FRAGMENT] = "fragment"};
    char folder[] = "/tmp/glshot-window-XXXXXX";
    struct arena arena = {0};
    struct render_worker worker;
    assert_non_null(mkdtemp(folder));
    render_worker_init(&worker, &(struct render_worker_options){.choice.device = GPU_DEVICE_SOFTWARE}, 0);
    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        const char *shader = "";
        for (size_t stage = 0; stage < COUNT_OF(stages); stage++)
            if (examples[i].stages[stage])
                shader = text_format(&arena, "%s      %s: %s\n", *shader ? shader : "    shader:\n", stages[stage],
                                     write_file(&arena, folder, stages[stage], examples[i].stages[stage]));
        const char *scene = write_file(
            &arena, folder, text_format(&arena, "%zu.yaml", i),
            text_format(&arena, "version: 1\nsamples: 1\nobjects:\n  - mesh: %s\n%s", examples[i].mesh, shader));
        /* The built-in material takes derivatives, so its windows start on even pixels, as render/tiles.c has them. */
        check_windows(&worker, scene, *shader ? 5 : 6);
        unlink(scene);
    }
    render_worker_finish(&worker);
    for (size_t stage = 0; stage < COUNT_OF(stages); stage++)
        unlink(text_format(&arena, "%s/%s", folder, stages[stage]));
    rmdir(folder);
    arena_finish(&arena);
}

/* The order of translucent surfaces, and the sides of faces that are written twice, against answers worked out here. */
#include <stdlib.h>
#include <unistd.h>

#include "drawing.h"
#include "unit.h"

/* The camera looks down on so many units, each of which is a pixel. */
enum { SIDE = 24, MOST_TRIANGLES = 40, FILES = 3 };

struct triangle {
    double corners[3][3];
    unsigned colour[4];
    int sides; /* 1 if it shows only from the front */
};

struct heap {
    struct triangle items[MOST_TRIANGLES];
    size_t count;
};

/* Drivers keep 8 bits below the pixel. */
static double coordinate(void)
{
    return unit_random(SIDE * 256) / 256.0 - SIDE / 2.0;
}

/* With a plane, as z for x, y and 1, it lies in that. */
static struct triangle *add_triangle(struct heap *heap, const double *plane)
{
    struct triangle *added = &heap->items[heap->count++];
    *added = (struct triangle){.sides = 2};
    for (int c = 0; c < 3; c++) {
        double *corner = added->corners[c];
        for (int axis = 0; axis < 3; axis++)
            corner[axis] = coordinate();
        corner[2] = plane ? plane[0] * corner[0] + plane[1] * corner[1] + plane[2] : corner[2];
        added->colour[c] = unit_random(256);
    }
    added->colour[3] = unit_random(8) ? 100 + unit_random(100) : 255 * unit_random(2);
    return added;
}

static double cross(const double *a, const double *b, double x, double y)
{
    return (b[0] - a[0]) * (y - a[1]) - (b[1] - a[1]) * (x - a[0]);
}

/* NaN where it does not cover the point. */
static double height_at(const struct triangle *triangle, double x, double y)
{
    const double(*at)[3] = triangle->corners;
    double area = cross(at[0], at[1], at[2][0], at[2][1]), height = 0;
    for (int c = 0; c < 3; c++) {
        double weight = cross(at[(c + 1) % 3], at[(c + 2) % 3], x, y) / area;
        height += weight > 0 ? weight * at[c][2] : NAN;
    }
    return area > 0 || triangle->sides == 2 ? height : NAN;
}

/* Adds one sample's premultiplied colour. Of those at one height, the first is lowest. */
static void add_sample(const struct heap *heap, double x, double y, double sum[4])
{
    double heights[MOST_TRIANGLES], colour[4] = {0};
    for (size_t i = 0; i < heap->count; i++)
        heights[i] = height_at(&heap->items[i], x, y);
    for (;;) {
        size_t lowest = heap->count;
        for (size_t i = 0; i < heap->count; i++)
            if (!isnan(heights[i]) && (lowest == heap->count || heights[i] < heights[lowest] - 1e-9))
                lowest = i;
        if (lowest == heap->count)
            break;
        const unsigned *own = heap->items[lowest].colour;
        for (int c = 0; c < 4; c++)
            colour[c] += ((c < 3 ? own[c] : 255) - colour[c]) * own[3] / 255;
        heights[lowest] = NAN;
    }
    for (int c = 0; c < 4; c++)
        sum[c] += colour[c];
}

static size_t count_wrong(const struct heap *heap, const struct image *image, int samples)
{
    static const double eighths[][2] = {{3, 1}, {7, 3}, {1, 5}, {5, 7}, {4, 4}};
    size_t wrong = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        int column = i % SIDE - SIDE / 2, row = SIDE / 2 - 1 - i / SIDE;
        double sum[4] = {0}, most = 0;
        for (int s = 0; s < samples; s++) {
            const double *offset = eighths[samples > 1 ? s : 4];
            add_sample(heap, column + offset[0] / 8, row + offset[1] / 8, sum);
        }
        const uint8_t *pixel = image_at(image, i % SIDE, i / SIDE);
        for (int c = 0; c < 4; c++)
            most = fmax(most, fabs(sum[c] / samples - pixel[c] * (c < 3 ? pixel[3] / 255.0 : 1)));
        wrong += most > 3;
    }
    return wrong;
}

static const char *write_ply(struct arena *arena, const char *folder, size_t number, const struct triangle *items,
                             size_t count)
{
    struct buffer text = {0};
    buffer_printf(
        &text,
        "ply\nformat ascii 1.0\nelement vertex %zu\nproperty float x\nproperty float y\nproperty float z\n"
        "property uchar red\nproperty uchar green\nproperty uchar blue\nproperty uchar alpha\nelement face %zu\n"
        "property list uchar int vertex_indices\nend_header\n",
        3 * count, count);
    for (size_t i = 0; i < 3 * count; i++) {
        const double *at = items[i / 3].corners[i % 3];
        const unsigned *colour = items[i / 3].colour;
        buffer_printf(&text, "%.10g %.10g %.10g %u %u %u %u\n", at[0], at[1], at[2], colour[0], colour[1], colour[2],
                      colour[3]);
    }
    for (size_t i = 0; i < count; i++)
        buffer_printf(&text, "3 %zu %zu %zu\n", 3 * i, 3 * i + 1, 3 * i + 2);
    return write_file(arena, folder, text_format(arena, "%zu.ply", number), arena_adopt(arena, buffer_take(&text)));
}

/* Draws it as so many meshes, on each back end, with and without anti-aliasing. */
static void assert_drawn_right(struct renderer *renderer, const struct heap *heap, size_t files)
{
    /* Where two cross, a sample may be within the margin in which they count as one depth. */
    enum { MOST_WRONG = 2 };
    char folder[] = "/tmp/glshot-translucency-XXXXXX";
    assert_non_null(mkdtemp(folder));
    struct arena arena = {0};
    const char *paths[FILES + 1], *text = text_format(&arena,
                                                      "resolution: %d\nbackground: transparent\ncamera: {position: [0, "
                                                      "0, 40], ortho: %d, near: 1, far: 80}\nobjects:\n",
                                                      SIDE, SIDE);
    for (size_t i = 0; i < files; i++) {
        size_t first = heap->count * i / files;
        paths[i] = write_ply(&arena, folder, i, heap->items + first, heap->count * (i + 1) / files - first);
        text = text_format(&arena, "%s- {mesh: %zu.ply, material: {unlit: true}}\n", text, i);
    }
    paths[files] = write_file(&arena, folder, "scene.yaml", text);
    struct scene scene = {0};
    struct frame frame = {0};
    struct warnings warnings = {0};
    struct error err = {0};
    assert_true(scene_load(&scene, paths[files], &err));
    for (int way = 0; way < 4; way++) {
        struct view view = {VIEW_BIT(forward) | VIEW_BIT(samples), .forward = way / 2, .samples = way % 2 ? 4 : 1};
        if (!renderer_draw(renderer, &(struct request){&scene, view}, &frame, &warnings, &err))
            fail_msg("%s", err.message);
        size_t wrong = count_wrong(heap, frame.images, frame.info.gpu.max_samples > 1 ? view.samples : 1);
        if (wrong > MOST_WRONG)
            fail_msg("%zu pixels of %s are wrong, with forward %d and %d samples", wrong, paths[files], view.forward,
                     view.samples);
    }
    warnings_finish(&warnings);
    frame_finish(&frame);
    scene_finish(&scene);
    for (size_t i = 0; i <= files; i++)
        unlink(paths[i]);
    assert_int_equal(rmdir(folder), 0);
    arena_finish(&arena);
}

static void shuffle(struct heap *heap)
{
    for (size_t i = 1; i < heap->count; i++) {
        struct triangle *other = &heap->items[unit_random((uint32_t)i + 1)], spare = *other;
        *other = heap->items[i];
        heap->items[i] = spare;
    }
}

static struct renderer *make_renderer(void)
{
    return renderer_create(&(struct render_options){.choice.device = GPU_DEVICE_SOFTWARE});
}

TEST(triangles_that_cross_give_one_picture_in_any_order)
{
    struct renderer *renderer = make_renderer();
    struct heap heap = {0};
    for (size_t i = 0; i < 12; i++) {
        for (heap.count = i % FILES ? heap.count : 0; heap.count < 12;)
            add_triangle(&heap, NULL);
        shuffle(&heap);
        assert_drawn_right(renderer, &heap, 1 + i % FILES);
    }
    renderer_destroy(renderer);
}

/* They are enough to be cut into a BSP tree's leaves, and many share a plane. */
TEST(parallel_triangles_go_by_their_planes_and_then_by_the_list)
{
    struct renderer *renderer = make_renderer();
    for (size_t i = 0; i < 6; i++) {
        struct heap heap = {0};
        double plane[] = {i ? coordinate() / 16 : 0, i ? coordinate() / 16 : 0, 0};
        while (heap.count < MOST_TRIANGLES) {
            plane[2] = unit_random(16) / 4.0;
            struct triangle *added = add_triangle(&heap, plane);
            for (int c = 0; c < 3; c++) {
                double *at = added->corners[c];
                at[0] = c == 1 ? SIDE / 2.0 + fabs(at[0]) : -SIDE / 2.0 + at[0] / 4;
                at[1] = c == 2 ? SIDE / 2.0 + fabs(at[1]) : -SIDE / 2.0 + at[1] / 4;
                at[0] = round(at[0] * 256) / 256;
                at[1] = round(at[1] * 256) / 256;
                at[2] = plane[0] * at[0] + plane[1] * at[1] + plane[2];
            }
        }
        assert_drawn_right(renderer, &heap, 1 + i % FILES);
    }
    renderer_destroy(renderer);
}

/* One side of a parallelogram, as a fan from one of its corners or from its middle. */
static void add_side(struct heap *heap, const struct triangle *half, bool back, unsigned alpha)
{
    double points[5][3];
    for (int axis = 0; axis < 3; axis++) {
        for (int c = 0; c < 3; c++)
            points[c][axis] = half->corners[c][axis];
        points[3][axis] = points[0][axis] + points[2][axis] - points[1][axis];
        points[4][axis] = (points[0][axis] + points[2][axis]) / 2;
    }
    struct triangle made = {.colour = {back ? 255 : 0, back ? 0 : 255, 0, alpha}, .sides = 1};
    unsigned hub = unit_random(5);
    for (unsigned edge = 0; edge < 4; edge++) {
        const unsigned ends[] = {hub, (edge + back) % 4, (edge + !back) % 4}, turn = unit_random(3);
        made.colour[2] = unit_random(256);
        for (int i = 0; i < 9; i++)
            made.corners[i / 3][i % 3] = points[ends[(i / 3 + turn) % 3]][i % 3];
        if (ends[1] != hub && ends[2] != hub)
            heap->items[heap->count++] = made;
    }
}

TEST(faces_written_back_to_back_show_the_side_that_faces_the_camera)
{
    struct renderer *renderer = make_renderer();
    for (int i = 0; i < 12; i++) {
        struct heap heap = {0};
        for (int face = 0; face < 4; face++) {
            const struct triangle *half = add_triangle(&(struct heap){0}, NULL);
            for (int back = 0; back < 2; back++)
                add_side(&heap, half, back, i % 2 || unit_random(2) ? 255 : 128);
            add_triangle(&heap, NULL)->colour[3] = i % 2 ? 255 : 128;
        }
        shuffle(&heap);
        assert_drawn_right(renderer, &heap, 1);
    }
    renderer_destroy(renderer);
}

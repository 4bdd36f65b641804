#include "app/export/write/colmap.h"

#include <stdlib.h>

#include "app/export/write/transforms.h"
#include "base/files/path.h"

/* Gaussian splatting takes a PINHOLE to be centred, whatever its numbers say. It stops at OPENCV, which with no
 * distortion is the same camera to every other loader. */
void colmap_write_cameras(const struct item *item, struct surface_points points, const char *comment,
                          struct buffer *out)
{
    (void)points;
    buffer_printf(out, "# %s\n# CAMERA_ID MODEL WIDTH HEIGHT FX FY CX CY\n# ", comment);
    transforms_write_legend(item, out);
    size_t count = item_has_one_lens(item) ? 1 : item->timeline.count;
    bool centred = true; /* nerfstudio wants one model for all */
    for (size_t frame = 0; frame < count; frame++) {
        struct sized_camera camera = item_camera(item, frame);
        centred &= rig_is_centred(&camera);
    }
    for (size_t frame = 0; frame < count; frame++) {
        struct sized_camera camera = item_camera(item, frame);
        const struct pinhole *lens = &camera.pinhole;
        buffer_printf(out, "%zu %s %d %d %.17g %.17g %.17g %.17g%s\n", frame + 1, centred ? "PINHOLE" : "OPENCV",
                      camera.size.width, camera.size.height, lens->fl_x, lens->fl_y, lens->cx, lens->cy,
                      centred ? "" : " 0 0 0 0");
    }
}

/* As w, x, y, z. Each row of the table is the quaternion times four of one of its parts; the largest is the surest. */
static void to_quaternion(double m[3][3], double out[4])
{
    const double rows[4][4] = {
        {1 + m[0][0] + m[1][1] + m[2][2], m[2][1] - m[1][2], m[0][2] - m[2][0], m[1][0] - m[0][1]},
        {m[2][1] - m[1][2], 1 + m[0][0] - m[1][1] - m[2][2], m[0][1] + m[1][0], m[0][2] + m[2][0]},
        {m[0][2] - m[2][0], m[0][1] + m[1][0], 1 - m[0][0] + m[1][1] - m[2][2], m[1][2] + m[2][1]},
        {m[1][0] - m[0][1], m[0][2] + m[2][0], m[1][2] + m[2][1], 1 - m[0][0] - m[1][1] + m[2][2]},
    };
    int best = 0;
    for (int i = 1; i < 4; i++)
        best = rows[i][i] > rows[best][best] ? i : best;
    const double *row = rows[best];
    double length = copysign(hypot(hypot(row[0], row[1]), hypot(row[2], row[3])), row[0]);
    for (int i = 0; i < 4; i++)
        out[i] = row[i] / length + 0.0;
}

/* COLMAP's poses go from world to camera, and its camera looks along +Z with +Y down. */
static void append_pose(const struct pinhole *camera, struct buffer *out)
{
    double rotation[3][3], q[4], t[3] = {0};
    for (int y = 0; y < 3; y++) {
        for (int x = 0; x < 3; x++) {
            rotation[y][x] = camera->to_world[x][y] * (y ? -1 : 1);
            t[y] -= rotation[y][x] * camera->to_world[x][3];
        }
    }
    to_quaternion(rotation, q);
    buffer_printf(out, "%.17g %.17g %.17g %.17g %.17g %.17g %.17g", q[0], q[1], q[2], q[3], t[0], t[1], t[2]);
}

/* A picture lists its points in their own order, which colmap_write_points counts on. */
void colmap_write_images(const struct item *item, struct surface_points points, const char *comment, struct buffer *out)
{
    struct buffer *lines = memory_zeroed(item->timeline.count, sizeof *lines);
    for (size_t i = 0; i < points.count; i++) {
        const struct surface_point *point = &points.items[i];
        for (const uint32_t *frame = point->track; frame < point->track + point->track_length; frame++) {
            struct pinhole camera = item_camera(item, *frame).pinhole;
            struct projected seen = rig_project(&camera, point->position);
            buffer_printf(&lines[*frame], "%s%.3f %.3f %zu", lines[*frame].size ? " " : "", seen.x, seen.y, i + 1);
        }
    }
    buffer_printf(out, "# %s\n# IMAGE_ID QW QX QY QZ TX TY TZ CAMERA_ID NAME, and then a line of X Y POINT3D_ID\n",
                  comment);
    bool shared = item_has_one_lens(item);
    for (size_t frame = 0; frame < item->timeline.count; frame++) {
        struct arena arena = {0};
        struct pinhole camera = item_camera(item, frame).pinhole;
        buffer_printf(out, "%zu ", frame + 1);
        append_pose(&camera, out);
        buffer_printf(out, " %zu %s\n%s\n", shared ? 1 : frame + 1,
                      path_name(item_view_name(item, frame, CHANNEL_COLOR, &arena)), buffer_text(&lines[frame]));
        buffer_finish(&lines[frame]);
        arena_finish(&arena);
    }
    free(lines);
}

void colmap_write_points(const struct item *item, struct surface_points points, const char *comment, struct buffer *out)
{
    size_t *listed = memory_zeroed(item->timeline.count, sizeof *listed);
    buffer_printf(out, "# %s\n# POINT3D_ID X Y Z R G B ERROR, and then pairs of IMAGE_ID POINT2D_IDX\n", comment);
    for (size_t i = 0; i < points.count; i++) {
        const struct surface_point *point = &points.items[i];
        buffer_printf(out, "%zu %.10g %.10g %.10g %d %d %d 0", i + 1, point->position[0], point->position[1],
                      point->position[2], point->colour[0], point->colour[1], point->colour[2]);
        for (const uint32_t *frame = point->track; frame < point->track + point->track_length; frame++)
            buffer_printf(out, " %u %zu", *frame + 1, listed[*frame]++);
        buffer_puts(out, "\n");
    }
    free(listed);
}

bool colmap_is_unstamped_own(const struct buffer *text)
{
    const char *start = buffer_text(text);
    return text_starts_with(start, "# CAMERA_ID MODEL WIDTH HEIGHT FX FY CX CY\n# {") ||
           text_starts_with(
               start, "# IMAGE_ID QW QX QY QZ TX TY TZ CAMERA_ID NAME, and then a line of points, which is empty\n") ||
           text_equal(start, "# The cameras are known, so no points were matched.\n");
}

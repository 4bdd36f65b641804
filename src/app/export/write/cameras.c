#include "app/export/write/cameras.h"

#include <stdlib.h>
#include <string.h>

#include "base/files/path.h"

#define COLMAP_CAMERAS_HEAD "# CAMERA_ID MODEL WIDTH HEIGHT FX FY CX CY\n# "
#define COLMAP_IMAGES_HEAD "# IMAGE_ID QW QX QY QZ TX TY TZ CAMERA_ID NAME, and then a line of points, which is empty\n"
#define COLMAP_POINTS "# The cameras are known, so no points were matched.\n"

static json_t *lens_to_json(const struct sized_camera *camera)
{
    const struct pinhole *lens = &camera->pinhole;
    json_t *object = lens->orthographic
                         ? json_pack("{s:b}", "orthographic", true)
                         : json_pack("{s:f}", "camera_angle_x", 2 * atan(camera->size.width / 2.0 / lens->fl_x));
    json_object_update_new(object,
                           json_pack("{s:f, s:f, s:f, s:f, s:i, s:i}", "fl_x", lens->fl_x, "fl_y", lens->fl_y, "cx",
                                     lens->cx, "cy", lens->cy, "w", camera->size.width, "h", camera->size.height));
    return object;
}

static json_t *add_matrix(json_t *object, const struct pinhole *camera)
{
    json_t *rows = json_array();
    for (int y = 0; y < 4; y++) {
        const double *row = camera->to_world[y]; /* adding 0 turns -0 into 0 */
        json_array_append_new(rows, json_pack("[ffff]", row[0] + 0.0, row[1] + 0.0, row[2] + 0.0, row[3] + 0.0));
    }
    json_object_set_new(object, "transform_matrix", rows);
    return object;
}

json_t *camera_to_json(const struct sized_camera *camera)
{
    return add_matrix(lens_to_json(camera), &camera->pinhole);
}

/* Of the colour file or, if there is none, of the first channel. */
static const char *image_name(const struct item *item, size_t frame, struct arena *arena)
{
    return path_name(item_file(item, frame, channels_first(&item->destination->encoding), arena));
}

static bool same_lens(const struct sized_camera *a, const struct sized_camera *b)
{
    return size_equal(a->size, b->size) && a->pinhole.fl_x == b->pinhole.fl_x && a->pinhole.fl_y == b->pinhole.fl_y &&
           a->pinhole.cx == b->pinhole.cx && a->pinhole.cy == b->pinhole.cy &&
           a->pinhole.orthographic == b->pinhole.orthographic;
}

static bool share_a_lens(const struct item *item)
{
    struct sized_camera first = item_camera(item, 0);
    bool same = true;
    for (size_t frame = 1; same && frame < item->timeline.count; frame++) {
        struct sized_camera camera = item_camera(item, frame);
        same = same_lens(&first, &camera);
    }
    return same;
}

/* What is not a camera: the meaning of depths, coordinates and ids. */
static json_t *legend(const struct item *item)
{
    const struct rig *rig = &item->timeline.rig;
    json_t *object = json_object();
    if (item->depth_scale) /* the second is Instant NGP's name for it */
        json_object_update_new(object, json_pack("{s:f, s:f}", "depth_scale", item->depth_scale, "integer_depth_scale",
                                                 item->depth_scale));
    if (item->destination->options->motion.views.normalize)
        json_object_set_new(
            object, "normalization",
            json_pack("{s:[fff], s:f}", "origin", rig->origin[0], rig->origin[1], rig->origin[2], "scale", rig->scale));
    if (*item->texts[ITEM_IDS])
        json_object_set_new(object, "ids", json_loads(item->texts[ITEM_IDS], 0, NULL));
    return object;
}

static void append_json(struct buffer *out, json_t *value, size_t flags)
{
    char *text = json_dumps(value, flags); /* with all 17 digits, for models far from the origin */
    if (!text)
        memory_exhausted();
    buffer_printf(out, "%s\n", text);
    free(text);
    json_decref(value);
}

/* As an item of a list in the top object, with no line ending. Only one frame at a time is held as a tree, which takes
 * several times the memory of its text. */
static void append_item(struct buffer *out, json_t *value)
{
    struct buffer text = {0};
    append_json(&text, value, JSON_INDENT(2));
    for (char *rest = text.data; *rest;)
        buffer_printf(out, "\n    %s", strsep(&rest, "\n"));
    buffer_finish(&text);
}

static void write_nerf(const struct item *item, struct buffer *out)
{
    static const char *const keys[CHANNEL_COUNT] = {[CHANNEL_DEPTH] = "depth_file_path",
                                                    [CHANNEL_NORMAL] = "normal_file_path",
                                                    [CHANNEL_ALBEDO] = "albedo_file_path",
                                                    [CHANNEL_MASK] = "mask_path",
                                                    [CHANNEL_ID] = "id_file_path"};
    bool shared = share_a_lens(item);
    struct sized_camera camera = item_camera(item, 0);
    json_t *root = shared ? lens_to_json(&camera) : json_object();
    json_object_update_new(root, legend(item));
    json_object_set_new(root, "frames", json_array());
    append_json(out, root, JSON_INDENT(2));
    buffer_truncate(out, out->size - strlen("]\n}\n"));
    for (size_t frame = 0; frame < item->timeline.count; frame++) {
        struct arena arena = {0};
        camera = item_camera(item, frame);
        json_t *entry = json_pack("{s:s}", "file_path", image_name(item, frame, &arena));
        for (enum channel channel = 0; channel < CHANNEL_COUNT; channel++)
            if (keys[channel] && item->destination->encoding.kinds[channel])
                json_object_set_new(entry, keys[channel],
                                    json_string(path_name(item_file(item, frame, channel, &arena))));
        if (!shared)
            json_object_update_new(entry, lens_to_json(&camera));
        buffer_puts(out, frame ? "," : "");
        append_item(out, add_matrix(entry, &camera.pinhole));
        arena_finish(&arena);
    }
    buffer_puts(out, "\n  ]\n}\n");
}

static void write_colmap_cameras(const struct item *item, struct buffer *out)
{
    buffer_puts(out, COLMAP_CAMERAS_HEAD);
    append_json(out, legend(item), JSON_ENSURE_ASCII);
    size_t count = share_a_lens(item) ? 1 : item->timeline.count;
    for (size_t frame = 0; frame < count; frame++) {
        struct sized_camera camera = item_camera(item, frame);
        const struct pinhole *lens = &camera.pinhole;
        buffer_printf(out, "%zu PINHOLE %d %d %.17g %.17g %.17g %.17g\n", frame + 1, camera.size.width,
                      camera.size.height, lens->fl_x, lens->fl_y, lens->cx, lens->cy);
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
static void write_colmap_images(const struct item *item, struct buffer *out)
{
    buffer_puts(out, COLMAP_IMAGES_HEAD);
    bool shared = share_a_lens(item);
    for (size_t frame = 0; frame < item->timeline.count; frame++) {
        struct pinhole camera = item_camera(item, frame).pinhole;
        double rotation[3][3], q[4], t[3] = {0};
        for (int y = 0; y < 3; y++) {
            for (int x = 0; x < 3; x++) {
                rotation[y][x] = camera.to_world[x][y] * (y ? -1 : 1);
                t[y] -= rotation[y][x] * camera.to_world[x][3];
            }
        }
        to_quaternion(rotation, q);
        struct arena arena = {0};
        buffer_printf(out, "%zu %.17g %.17g %.17g %.17g %.17g %.17g %.17g %zu %s\n\n", frame + 1, q[0], q[1], q[2],
                      q[3], t[0], t[1], t[2], shared ? 1 : frame + 1, image_name(item, frame, &arena));
        arena_finish(&arena);
    }
}

static void write_colmap_points(const struct item *item, struct buffer *out)
{
    (void)item;
    buffer_puts(out, COLMAP_POINTS);
}

static const struct {
    const char *names[4];
    void (*writers[3])(const struct item *item, struct buffer *out);
} formats[] = {
    [CAMERAS_NERF] = {{"transforms.json"}, {write_nerf}},
    [CAMERAS_COLMAP] = {{"cameras.txt", "images.txt", "points3D.txt"},
                        {write_colmap_cameras, write_colmap_images, write_colmap_points}},
};

const char *const *camera_file_names(enum camera_format format)
{
    return formats[format].names;
}

static bool has_only_own_keys(json_t *object)
{
    static const char keys[] = " camera_angle_x orthographic fl_x fl_y cx cy w h depth_scale integer_depth_scale "
                               "normalization ids frames file_path depth_file_path normal_file_path albedo_file_path "
                               "mask_path id_file_path transform_matrix ";
    struct arena arena = {0};
    bool own = true;
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at))
        own &= strstr(keys, text_format(&arena, " %s ", json_object_iter_key(at))) != NULL;
    arena_finish(&arena);
    return own;
}

/* Its keys, its images' names, its layout and every digit are as write_nerf leaves them. */
static bool is_own_nerf(const struct buffer *text)
{
    json_t *root = json_loadb(buffer_text(text), text->size, 0, NULL), *frames = json_object_get(root, "frames");
    bool own = json_array_size(frames) && has_only_own_keys(root);
    for (size_t i = 0; own && i < json_array_size(frames); i++) {
        struct arena arena = {0};
        json_t *frame = json_array_get(frames, i);
        own = has_only_own_keys(frame) &&
              json_is_real(json_object_get(json_object_get(root, "cx") ? root : frame, "cx")) &&
              text_starts_with(json_text_at(frame, "file_path"), text_format(&arena, "%04zu.", i));
        arena_finish(&arena);
    }
    struct buffer again = {0};
    if (own)
        append_json(&again, json_incref(root), JSON_INDENT(2));
    own = own && text_equal(buffer_text(&again), buffer_text(text));
    buffer_finish(&again);
    json_decref(root);
    return own;
}

bool camera_file_is_own(const char *path)
{
    struct buffer text = {0};
    struct error ignored;
    bool own = path_has_extension(path, ".json .txt") && !file_is_special(path) &&
               file_read(path, SIZE_MAX / 2, &text, &ignored) &&
               (text_starts_with(buffer_text(&text), COLMAP_CAMERAS_HEAD "{") ||
                text_starts_with(buffer_text(&text), COLMAP_IMAGES_HEAD) ||
                text_equal(buffer_text(&text), COLMAP_POINTS) || is_own_nerf(&text));
    buffer_finish(&text);
    return own;
}

void camera_file_write(const struct item *item, size_t index, struct buffer *out)
{
    formats[item->destination->options->camera_format].writers[index](item, out);
}

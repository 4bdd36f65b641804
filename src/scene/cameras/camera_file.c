#include "scene/cameras/camera_file.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/files/file.h"
#include "base/files/textfile.h"
#include "config/field.h"

enum { MOST_MEBIBYTES = 256 };

static bool refuse_lens(struct reader *reader, const struct field *field, const struct node *node)
{
    error_at(reader->err, node->place, "`%s: %s` is not a pinhole camera, and glshot draws no fisheye or panorama",
             field->key, node->text);
    return error_hint(reader->err,
                      "undistort the dataset, as `colmap image_undistorter` does, and give its new cameras; or "
                      "remove `%s` to draw pinhole views from the same places",
                      field->key);
}

/* The names are COLMAP's and nerfstudio's. */
static bool read_model(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    static const char *const pinholes[] = {"PINHOLE", "SIMPLE_PINHOLE", "OPENCV",     "FULL_OPENCV",
                                           "RADIAL",  "SIMPLE_RADIAL",  "PERSPECTIVE"};
    if (node->kind != NODE_TEXT)
        return reader_expected(reader, node, "PINHOLE or OPENCV");
    /* Only beside `orthographic`: nerfstudio's own files give the lens in units that it works out as it loads them. */
    if (*(bool *)out && (text_equal(node->text, "ORTHOPHOTO") || text_equal(node->text, "ORTHOGRAPHIC")))
        return true;
    for (size_t i = 0; i < COUNT_OF(pinholes); i++)
        if (strcasecmp(node->text, pinholes[i]) == 0)
            return true;
    return refuse_lens(reader, field, node);
}

/* Other programs than nerfstudio use this key for other matters, so only the names of lenses count. */
static bool read_type(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    (void)out;
    static const char *const lenses[] = {"fisheye", "equirect", "omnidirectional", "vr180", "ortho", "pano", "spher"};
    for (size_t i = 0; i < COUNT_OF(lenses); i++)
        if (strcasestr(node->text, lenses[i]))
            return refuse_lens(reader, field, node);
    return true;
}

/* instant-ngp has a switch, or a coefficient, for each other kind of lens. */
static bool read_other_lens(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    (void)out;
    bool off = node->kind == NODE_EMPTY || strcasecmp(node->text, "false") == 0 || text_equal(node->text, "0");
    return off || refuse_lens(reader, field, node);
}

/* A coefficient, or a list of them. */
static bool read_distortion(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    (void)out;
    struct warnings *warnings = reader->context;
    for (size_t i = 0; node->kind != NODE_EMPTY && i < node_item_count(node); i++) {
        double amount;
        if (!field_number(reader, field, node_item(node, i), &amount))
            return false;
        if (amount != 0 && !warnings->count)
            warnings_note(warnings, WARNING_APPROXIMATED, node->place,
                          "undistort the photographs that these are to match",
                          "lens distortion, such as `%s`, is left out", field->key);
    }
    return true;
}

static bool read_matrix(struct reader *reader, const struct field *field, const struct node *node, void *out)
{
    double(*matrix)[4] = out;
    if (node->kind != NODE_LIST || (node->count != 3 && node->count != 4))
        return reader_expected(reader, node, "four rows of four numbers");
    matrix[3][3] = 1;
    for (size_t y = 0; y < node->count; y++) {
        const struct node *row = node->items[y];
        if (row->kind != NODE_LIST || row->count != 4)
            return error_at(reader->err, row->place, "each row of `%s` must be four numbers", field->key);
        for (size_t x = 0; x < 4; x++)
            if (!field_number(reader, field, row->items[x], &matrix[y][x]))
                return false;
    }
    if (pinhole_make_rigid(matrix))
        return true;
    error_at(reader->err, node->place, "`%s` must only turn and move the camera, but it mirrors, shears or flattens",
             field->key);
    return error_hint(reader->err, "write it in rows, from camera to world, with 0, 0, 0, 1 last");
}

#define AT(member) MEMBER(file_camera, member)
#define ANY .min = -FIELD_HUGE, .max = FIELD_HUGE

/* Each may stand at the top of the file, or in a frame. */
static const struct field camera_fields[] = {
    {"fl_x", field_number, AT(pinhole.fl_x), .min = 1e-9, .max = FIELD_HUGE},
    {"fl_y", field_number, AT(pinhole.fl_y), .min = 1e-9, .max = FIELD_HUGE},
    {"cx", field_number, AT(pinhole.cx), ANY},
    {"cy", field_number, AT(pinhole.cy), ANY},
    {"w", field_whole, AT(size.width), .min = 1, .max = IMAGE_MAX_SIDE},
    {"h", field_whole, AT(size.height), .min = 1, .max = IMAGE_MAX_SIDE},
    {"camera_angle_x", field_number, AT(angle_x), .min = 1e-6, .max = 3.14},
    {"camera_angle_y", field_number, AT(angle_y), .min = 1e-6, .max = 3.14},
    {"orthographic", field_bool, AT(pinhole.orthographic)},
    {"camera_model", read_model, AT(pinhole.orthographic)},
    {"camera_type", read_type},
    {"is_fisheye", read_other_lens},
    {"fisheye_crop_radius", read_other_lens},
    {"latlong", read_other_lens},
    {"equirectangular", read_other_lens},
    {"ftheta_p1", read_other_lens},
    {"distortion_params", read_distortion, ANY},
    {"k1", read_distortion, ANY},
    {"k2", read_distortion, ANY},
    {"k3", read_distortion, ANY},
    {"k4", read_distortion, ANY},
    {"k5", read_distortion, ANY},
    {"k6", read_distortion, ANY},
    {"p1", read_distortion, ANY},
    {"p2", read_distortion, ANY},
    {"transform_matrix", read_matrix, AT(pinhole.to_world), ANY},
};

/* Other keys are passed over, since every program adds its own. */
static bool read_keys(struct reader *reader, const struct node *map, struct file_camera *camera)
{
    /* A frame's own field of view beats the file's focal length. */
    if (node_get(map, "camera_angle_x") || node_get(map, "camera_angle_y") || node_get(map, "fl_x"))
        camera->pinhole.fl_x = camera->pinhole.fl_y = camera->angle_x = camera->angle_y = 0;
    for (const struct field *field = camera_fields; field < camera_fields + COUNT_OF(camera_fields); field++) {
        const struct node *value = node_get(map, field->key);
        reader->label = field->key;
        if (value &&
            !field_read(reader, &(struct field_set){camera_fields, camera}, (size_t)(field - camera_fields), value))
            return false;
    }
    return true;
}

static bool read_frame(struct reader *reader, const struct node *frame, struct file_camera *camera)
{
    if (!node_get(frame, "transform_matrix"))
        return error_at(reader->err, frame->place, "this frame has no `transform_matrix`");
    if (!read_keys(reader, frame, camera))
        return false;
    if (!camera->size.width != !camera->size.height)
        return error_at(reader->err, frame->place, "this frame has only one of `w` and `h`");
    if (camera->size.width && !image_check_size(camera->size.width, camera->size.height, reader->err))
        return error_relocate(reader->err, frame->place);
    if (camera->pinhole.fl_x || camera->pinhole.fl_y || camera->angle_x || camera->angle_y)
        return true;
    error_at(reader->err, frame->place, "this frame has no `fl_x` and no `camera_angle_x`");
    return error_hint(reader->err, "give one of them, there or at the top of the file");
}

static bool read_document(struct reader *reader, const struct node *root, struct file_cameras *out, struct arena *arena)
{
    /* The camera of `render --json` is a file of one frame. */
    const struct node *frames = node_get(root, "frames");
    bool alone = !frames && node_get(root, "transform_matrix");
    if (!alone && (!frames || frames->kind != NODE_LIST || !frames->count)) {
        error_at(reader->err, (frames ? frames : root)->place, "`frames` must be a list of at least one camera");
        return error_hint(reader->err, "see the transforms.json that `glshot views` writes");
    }
    struct file_camera shared = {.pinhole = {.cx = NAN, .cy = NAN}};
    if (!read_keys(reader, root, &shared))
        return false;
    size_t count = alone ? 1 : frames->count;
    struct file_camera *cameras = arena_zeroed(arena, count, sizeof *cameras);
    for (size_t i = 0; i < count; i++) {
        cameras[i] = shared;
        if (!read_frame(reader, alone ? root : frames->items[i], &cameras[i]))
            return false;
    }
    static const struct field side_field = {"side", field_number, .min = 1e-30, .max = FIELD_HUGE};
    const struct node *normalization = node_get(root, "normalization");
    const struct node *side = normalization ? node_get(normalization, side_field.key) : NULL;
    *out = (struct file_cameras){out->path, cameras, count, normalization != NULL};
    reader->label = side_field.key;
    return !side || field_number(reader, &side_field, side, &out->side);
}

bool camera_file_read(const char *path, struct file_cameras *out, struct arena *arena, struct warnings *warnings,
                      struct error *err)
{
    struct arena scratch = {0};
    struct buffer text = {0};
    struct warnings own = {0};
    const struct node *root = textfile_read(path, MOST_MEBIBYTES * MEBIBYTE, &text, err)
                                  ? node_parse_yaml(&scratch, path, &text, "give a transforms.json", err)
                                  : NULL;
    out->path = path;
    bool ok = root && read_document(&(struct reader){&scratch, err, .context = &own}, root, out, arena);
    warnings_add_all(warnings, &own);
    warnings_finish(&own);
    buffer_finish(&text);
    arena_finish(&scratch);
    return ok;
}

struct sized_camera file_camera_settle(const struct file_camera *camera, struct size size, bool resize)
{
    struct pinhole lens = camera->pinhole;
    struct size own = camera->size.width ? camera->size : size;
    if (!lens.fl_x && camera->angle_x)
        lens.fl_x = own.width / 2.0 / tan(camera->angle_x / 2);
    if (!lens.fl_y && camera->angle_y)
        lens.fl_y = own.height / 2.0 / tan(camera->angle_y / 2);
    size = resize ? size : own;
    double across = (double)size.width / own.width, down = (double)size.height / own.height;
    double fl_x = lens.fl_x ? lens.fl_x : lens.fl_y, fl_y = lens.fl_y ? lens.fl_y : lens.fl_x;
    lens.fl_x = fl_x * across;
    lens.fl_y = fl_y * down;
    lens.cx = isnan(lens.cx) ? size.width / 2.0 : lens.cx * across;
    lens.cy = isnan(lens.cy) ? size.height / 2.0 : lens.cy * down;
    return (struct sized_camera){lens, size};
}

#include "app/export/write/transforms.h"

#include <stdlib.h>
#include <string.h>

#include "base/files/path.h"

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

static json_t *legend(const struct item *item)
{
    const struct rig *rig = &item->timeline.rig;
    json_t *object = json_object();
    if (item->depth_scale)
        json_object_set_new(object, "depth_scale", json_real(item->depth_scale));
    if (depth_has_levels(&item->destination->encoding)) /* Instant NGP's name for it */
        json_object_set_new(object, "integer_depth_scale", json_real(item->depth_scale));
    if (rig->side) {
        json_t *normalization =
            json_pack("{s:[fff], s:f}", "origin", rig->origin[0], rig->origin[1], rig->origin[2], "scale", rig->scale);
        if (rig->side != 1)
            json_object_set_new(normalization, "side", json_real(rig->side));
        json_object_set_new(object, "normalization", normalization);
    }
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

void transforms_write_legend(const struct item *item, struct buffer *out)
{
    append_json(out, legend(item), JSON_ENSURE_ASCII);
}

/* Instant NGP learns only what point * scale + offset puts in a cube about (0.5, 0.5, 0.5), whose side is `aabb_scale`,
 * a power of two. It does not scale an orthographic lens, so for one of those the cube has to grow instead. */
static json_t *training_volume(const struct world_bounds *bounds, bool orthographic)
{
    const double margin = 1.1, largest_power = 30;
    double side = margin * fmax(rig_longest_side(bounds), bounds->radius), scale = orthographic ? 1 : 1 / side,
           offset[3];
    for (int c = 0; c < 3; c++)
        offset[c] = 0.5 - (bounds->low[c] + bounds->high[c]) / 2 * scale;
    int power = orthographic ? (int)fmin(fmax(ceil(log2(side)), 0), largest_power) : 0;
    return json_pack("{s:f, s:[fff], s:i}", "scale", scale, "offset", offset[0], offset[1], offset[2], "aabb_scale",
                     1 << power);
}

static json_t *head(const struct item *item, bool shared, const char *comment)
{
    bool orthographic = false;
    for (size_t frame = 0; frame < item->timeline.count; frame++)
        orthographic |= item_camera(item, frame).pinhole.orthographic;
    json_t *root = json_pack("{s:s}", "comment", comment);
    if (item->destination->options->camera_format == CAMERAS_NERFSTUDIO) {
        json_object_set_new(root, "camera_model", json_string(orthographic ? "ORTHOPHOTO" : "PINHOLE"));
        if (orthographic) /* turning the cameras would change their spread: see worker/place_views.c */
            json_object_update_new(root, json_pack("{s:b, s:s}", "orthographic", true, "orientation_override", "none"));
    } else if (shared && orthographic) { /* nerfstudio stops at this name, where it would assume perspective */
        json_object_set_new(root, "camera_model", json_string("ORTHOGRAPHIC"));
    }
    struct sized_camera first = item_camera(item, 0);
    if (shared)
        json_object_update_new(root, lens_to_json(&first));
    json_object_update_new(root, training_volume(&item->timeline.rig.bounds, orthographic));
    json_object_update_new(root, legend(item));
    return root;
}

static json_t *frame_paths(const struct item *item, size_t frame, struct arena *arena)
{
    static const char *const keys[CHANNEL_COUNT] = {[CHANNEL_DEPTH] = "depth_file_path",
                                                    [CHANNEL_NORMAL] = "normal_file_path",
                                                    [CHANNEL_ALBEDO] = "albedo_file_path",
                                                    [CHANNEL_MASK] = "mask_path",
                                                    [CHANNEL_ID] = "id_file_path"};
    const struct encoding *encoding = &item->destination->encoding;
    const char *picture = item_view_name(item, frame, channels_first(encoding), arena);
    if (item->destination->options->camera_format == CAMERAS_BLENDER) /* its loaders add ".png" */
        picture = text_format(arena, "./%s", path_without_extension(arena, picture));
    json_t *entry = json_pack("{s:s}", "file_path", picture);
    for (enum channel channel = 0; channel < CHANNEL_COUNT; channel++)
        if (keys[channel] && encoding->kinds[channel])
            json_object_set_new(entry, keys[channel], json_string(item_view_name(item, frame, channel, arena)));
    if (depth_has_levels(encoding)) /* for Instant NGP, which reads no other kind */
        json_object_set(entry, "depth_path", json_object_get(entry, keys[CHANNEL_DEPTH]));
    return entry;
}

void transforms_write(const struct item *item, enum split split, const char *comment, const char *points,
                      struct buffer *out)
{
    enum camera_format format = item->destination->options->camera_format;
    bool shared = format == CAMERAS_BLENDER || item_has_one_lens(item);
    json_t *root = head(item, shared, comment);
    if (points)
        json_object_set_new(root, "ply_file_path", json_string(points));
    json_object_set_new(root, "frames", json_array());
    append_json(out, root, JSON_INDENT(2));
    buffer_truncate(out, out->size - strlen("]\n}\n"));
    for (size_t frame = 0, written = 0; frame < item->timeline.count; frame++) {
        if (dataset_split(format, frame, item->timeline.count) != split)
            continue;
        struct arena arena = {0};
        struct sized_camera camera = item_camera(item, frame);
        json_t *entry = frame_paths(item, frame, &arena);
        if (!shared)
            json_object_update_new(entry, lens_to_json(&camera));
        buffer_puts(out, written++ ? "," : "");
        append_item(out, add_matrix(entry, &camera.pinhole));
        arena_finish(&arena);
    }
    buffer_puts(out, "\n  ]\n}\n");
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

/* It goes by the keys, the images' names, the layout and every digit. */
bool transforms_is_unstamped_own(const struct buffer *text)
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

#include "app/export/options/dataset.h"

#include <string.h>

#include "base/text.h"

/* Where a format lists kinds for a channel, its loaders read no others, and the first is the usual one. */
static const struct {
    const char *name;
    const char *kinds[CHANNEL_COUNT];
} formats[CAMERAS_COUNT] = {
    [CAMERAS_NERF] = {"nerf"},
    [CAMERAS_COLMAP] = {"colmap", {[CHANNEL_COLOR] = "png, jpg, webp"}},
    [CAMERAS_NERFSTUDIO] = {"nerfstudio",
                            {[CHANNEL_COLOR] = "png, jpg, webp", [CHANNEL_DEPTH] = "npy, png", [CHANNEL_MASK] = "png"}},
    [CAMERAS_BLENDER] = {"blender", {[CHANNEL_COLOR] = "png", [CHANNEL_DEPTH] = "png, exr, npy"}},
};

const char *dataset_channel_folder(enum channel channel)
{
    static const char *const folders[CHANNEL_COUNT] = {
        [CHANNEL_COLOR] = "images",   [CHANNEL_DEPTH] = "depths", [CHANNEL_NORMAL] = "normals",
        [CHANNEL_ALBEDO] = "albedos", [CHANNEL_MASK] = "masks",   [CHANNEL_ID] = "ids"};
    return folders[channel];
}

static bool check_project(enum camera_format format, const struct encoding *encoding, struct arena *arena,
                          struct error *err)
{
    const char *name = formats[format].name;
    if (!encoding->kinds[CHANNEL_COLOR]) {
        error_at(err, NOWHERE, "the loaders of --camera-format %s need colour pictures", name);
        return error_hint(err, "add `color` to --channels, or write --camera-format nerf");
    }
    for (enum channel channel = 0; channel < CHANNEL_COUNT; channel++) {
        const char *kinds = formats[format].kinds[channel];
        const struct codec *kind = encoding->kinds[channel];
        if (!kinds || !kind || strstr(kinds, codec_extension(arena, kind) + 1))
            continue;
        error_at(err, NOWHERE, "the loaders of --camera-format %s cannot read `%s` as %s", name, channel_names[channel],
                 kind->name);
        return error_hint(err, "use %s; or write --camera-format nerf", kinds);
    }
    if (!encoding->wide || encoding->kinds[CHANNEL_COLOR] != &codec_png)
        return true;
    error_at(err, NOWHERE, "the loaders of --camera-format %s take colour to have 8 bits", name);
    return error_hint(err, "leave out --bits 16; for finer normals, write normal:npy");
}

bool dataset_settle_channels(enum camera_format format, struct encoding *encoding, struct arena *arena,
                             struct error *err)
{
    const char *depths = formats[format].kinds[CHANNEL_DEPTH];
    const struct codec **depth = &encoding->kinds[CHANNEL_DEPTH];
    if (depths && !*depth &&
        !channels_parse_kind(arena_strndup(arena, depths, strcspn(depths, ",")), depth, arena, err))
        return false;
    /* NeRF lays a picture over white by its last channel, which would otherwise be blue. */
    encoding->keeps_alpha = format == CAMERAS_BLENDER;
    return channels_settle(encoding, NULL, arena, err) &&
           (!dataset_is_project(format) || check_project(format, encoding, arena, err));
}

/* nerfstudio also reads COLMAP's projects, and their depths if those are PNG files. */
bool dataset_has_millimetres(enum camera_format format, const struct encoding *encoding)
{
    return format == CAMERAS_NERFSTUDIO ? encoding->kinds[CHANNEL_DEPTH] != NULL
                                        : format == CAMERAS_COLMAP && depth_has_levels(encoding);
}

/* A tenth for each, in turn and evenly through the set. The customary eighth would not do: every eighth view of a
 * Fibonacci lattice looks from much the same side. */
enum split dataset_split(enum camera_format format, size_t frame, size_t count)
{
    size_t held = 2 * (count < 10 ? 1 : (count + 5) / 10);
    size_t before = (2 * frame * held + count) / (2 * count), after = (2 * (frame + 1) * held + count) / (2 * count);
    return format != CAMERAS_BLENDER || before == after ? SPLIT_TRAIN : before % 2 ? SPLIT_TEST : SPLIT_VAL;
}

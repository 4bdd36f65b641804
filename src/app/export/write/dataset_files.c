#include "app/export/write/dataset_files.h"

#include <endian.h>
#include <string.h>

#include "app/export/fingerprint.h"
#include "app/export/stamp.h"
#include "app/export/write/colmap.h"
#include "app/export/write/transforms.h"
#include "base/files/path.h"

#define NERFSTUDIO_POINTS "sparse_pc.ply"

/* Gaussian splatting fails on a file without normals, though it makes no use of them. */
static void write_ply(const struct item *item, struct surface_points points, const char *comment, struct buffer *out)
{
    (void)item;
    buffer_printf(out,
                  "ply\nformat binary_little_endian 1.0\ncomment %s\nelement vertex %zu\n"
                  "property float x\nproperty float y\nproperty float z\n"
                  "property float nx\nproperty float ny\nproperty float nz\n"
                  "property uchar red\nproperty uchar green\nproperty uchar blue\nend_header\n",
                  comment, points.count);
    for (size_t i = 0; i < points.count; i++) {
        uint32_t words[6] = {0};
        for (int c = 0; c < 3; c++) {
            memcpy(&words[c], &(float){(float)points.items[i].position[c]}, sizeof words[c]);
            words[c] = htole32(words[c]);
        }
        buffer_append(out, words, sizeof words);
        buffer_append(out, points.items[i].colour, sizeof points.items[i].colour);
    }
}

static void write_train(const struct item *item, struct surface_points points, const char *comment, struct buffer *out)
{
    (void)points;
    bool names_points = item->destination->options->camera_format == CAMERAS_NERFSTUDIO;
    transforms_write(item, SPLIT_TRAIN, comment, names_points ? NERFSTUDIO_POINTS : NULL, out);
}

static void write_val(const struct item *item, struct surface_points points, const char *comment, struct buffer *out)
{
    (void)points;
    transforms_write(item, SPLIT_VAL, comment, NULL, out);
}

static void write_test(const struct item *item, struct surface_points points, const char *comment, struct buffer *out)
{
    (void)points;
    transforms_write(item, SPLIT_TEST, comment, NULL, out);
}

#define OF(format) (1U << CAMERAS_##format)

const struct dataset_file dataset_files[] = {
    {NERFSTUDIO_POINTS, OF(NERFSTUDIO), true, write_ply},
    {"transforms.json", OF(NERF) | OF(NERFSTUDIO), false, write_train},

    {"points3d.ply", OF(BLENDER), true, write_ply},
    {"transforms_val.json", OF(BLENDER), false, write_val},
    {"transforms_test.json", OF(BLENDER), false, write_test},
    {"transforms_train.json", OF(BLENDER), false, write_train},

    /* Gaussian splatting would make this one itself, and go on using it after the next run. */
    {"sparse/0/points3D.ply", OF(COLMAP), true, write_ply},
    {"sparse/0/points3D.txt", OF(COLMAP), true, colmap_write_points},
    {"sparse/0/images.txt", OF(COLMAP), true, colmap_write_images},
    {"sparse/0/cameras.txt", OF(COLMAP), false, colmap_write_cameras},
    {"sparse/0/points3D.bin", OF(COLMAP)},
    {"sparse/0/images.bin", OF(COLMAP)},
    {"sparse/0/cameras.bin", OF(COLMAP)},
    {"sparse/0/rigs.txt", OF(COLMAP)},
    {"sparse/0/frames.txt", OF(COLMAP)},

    /* Where 1.1.0 put COLMAP's. */
    {"points3D.txt"},
    {"images.txt"},
    {"cameras.txt"},
    {0},
};

bool dataset_file_belongs(const struct dataset_file *file, const struct item *item)
{
    const struct export_options *options = item->destination->options;
    return motion_is_dataset(&options->motion) && file->formats >> options->camera_format & 1;
}

static const char *views_part(const struct item *item, struct arena *arena)
{
    return text_format(arena, " views %016llx", (unsigned long long)fingerprint_points(item));
}

void dataset_file_write(const struct dataset_file *file, const struct item *item, struct surface_points points,
                        struct buffer *out)
{
    struct arena arena = {0};
    /* With no points it is never current, so that a resumed run also tells of that. */
    const char *views = file->has_points && points.count ? views_part(item, &arena) : "";
    file->write(item, points, text_format(&arena, STAMP_BLANK "%s", views), out);
    stamp_seal(out);
    arena_finish(&arena);
}

static bool read_whole(const char *path, struct buffer *text)
{
    return !file_is_special(path) && file_read(path, SIZE_MAX / 2, text, &(struct error){0});
}

bool dataset_file_is_own(const char *path)
{
    struct buffer text = {0};
    bool own = path_has_extension(path, ".json .txt .ply") && read_whole(path, &text) &&
               (stamp_check(&text) || colmap_is_unstamped_own(&text) || transforms_is_unstamped_own(&text));
    buffer_finish(&text);
    return own;
}

bool dataset_file_is_current(const struct dataset_file *file, const char *path, const struct item *item)
{
    struct buffer text = {0};
    struct arena arena = {0};
    bool current;
    if (file->has_points) {
        const char *rest = read_whole(path, &text) ? stamp_check(&text) : NULL;
        current = rest && text_starts_with(rest, views_part(item, &arena));
    } else {
        dataset_file_write(file, item, (struct surface_points){0}, &text);
        current = file_holds(path, text.data, text.size);
    }
    arena_finish(&arena);
    buffer_finish(&text);
    return current;
}

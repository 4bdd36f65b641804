#include "app/suite/find/images.h"

#include <string.h>

#include "app/files/access.h"
#include "app/files/output.h"
#include "app/files/walk.h"
#include "app/suite/name.h"
#include "app/suite/report/images.h"
#include "app/suite/report/overview.h"
#include "base/files/path.h"

static bool lies_in(const char *folder, const char *path)
{
    return file_same(folder, path) || file_is_inside(folder, path);
}

bool images_is_diff(const char *folder, const char *path, struct arena *arena)
{
    const char *place =
        file_is_inside(folder, path) && !file_is_special(path) ? image_read_note(arena, path, NOTE_PLACE) : NULL;
    return place && file_same(path, path_join(arena, folder, place));
}

bool images_list(const struct image_folders *folders, const char *folder, struct strings *files, struct error *err)
{
    struct arena arena = {0};
    struct strings found = {0};
    const char *other = folder == folders->golden ? folders->images : folders->golden;
    bool nested = file_is_inside(folder, other) && !file_same(folder, other);
    bool ok = walk_folder(folder, folders->extensions ? folders->extensions : TEST_IMAGE_EXTENSIONS, &found, err);
    for (size_t i = 0; i < found.count; i++) {
        const char *path = path_join(&arena, folder, found.items[i]);
        bool left_out = (nested && lies_in(other, path_folder(&arena, path))) ||
                        (folders->report && report_has_path(folders->report, path, &arena)) ||
                        (folders->any_report && report_any_has_path(path, &arena)) ||
                        report_is_overview(path, &arena) ||
                        (folders->diffs && images_is_diff(folders->diffs, path, &arena));
        for (size_t m = 0; m < folders->masks.count; m++)
            left_out |= text_equal(path_name(path), path_name(folders->masks.items[m])) &&
                        file_same(path, folders->masks.items[m]);
        if (!left_out)
            strings_add(files, found.items[i]);
    }
    strings_finish(&found);
    arena_finish(&arena);
    return ok;
}

bool tests_add_images(struct tests *tests, const char *folder, struct strings *files, struct error *err)
{
    if (!files->count) {
        error_at(err, NOWHERE, "no image found in %s", folder);
        return error_hint(err, "these count as images: " IMAGE_EXTENSIONS);
    }
    strings_sort_unique(files);
    static char once, twice;
    struct arena *arena = &tests->arena;
    struct map wanted = {0};
    for (size_t i = 0; i < 2 * files->count; i++) {
        const char *file = files->items[i / 2];
        void **slot = map_slot(&wanted, file, i % 2 ? strlen(file) : (size_t)(path_extension(file) - file));
        *slot = *slot ? &twice : &once;
    }
    bool ok = tests->of_images = true;
    for (size_t i = 0; ok && i < files->count; i++) {
        const char *file = arena_strdup(arena, files->items[i]), *stem = path_without_extension(arena, file);
        const char *name = map_get(&wanted, stem, strlen(stem)) == &once ? stem : file;
        ok = tests_add(tests, (struct test){name, path_join(arena, folder, file), NULL, file, tests->count}, err);
    }
    map_finish(&wanted, NULL);
    return ok;
}

/* An alternate stands for its golden, and a scene's golden is left to the scene's tests. */
static bool add_goldens(const struct image_folders *folders, struct strings *files, struct error *err)
{
    struct strings goldens = {0};
    bool ok = !file_is_folder(folders->golden) || images_list(folders, folders->golden, &goldens, err);
    for (size_t i = 0; i < goldens.count; i++) {
        struct arena arena = {0};
        const char *file = golden_of_alternate(&arena, goldens.items[i]);
        const char *scene = file_exists(path_join(&arena, folders->images, file))
                                ? NULL
                                : golden_scene(&arena, folders->golden, goldens.items[i]);
        if (!scene || !file_exists(scene))
            strings_add(files, file);
        arena_finish(&arena);
    }
    strings_finish(&goldens);
    return ok;
}

/* With the images in a sub-folder of the goldens', one image's golden could be another image. */
static bool check_apart(const struct image_folders *folders, const struct strings *files, struct arena *arena,
                        struct error *err)
{
    size_t count = file_is_inside(folders->golden, folders->images) ? files->count : 0;
    const char *inner = path_join(arena, path_relative(arena, folders->golden, folders->images), "");
    for (size_t i = 0; i < count; i++) {
        if (text_starts_with(files->items[i], inner)) {
            error_at(err, NOWHERE, "the golden of `%s` would lie among the images", files->items[i]);
            return error_hint(err, "keep the goldens in a folder of their own");
        }
    }
    return true;
}

bool tests_discover_images(struct tests *tests, const struct image_folders *folders, struct error *err)
{
    if (!file_is_folder(folders->images)) {
        error_at(err, IN_FILE(folders->images),
                 file_exists(folders->images) ? "this is not a folder" : "no such folder");
        return error_hint(err, "--images takes the folder that your program writes its pictures to; run that first");
    }
    if (file_same(folders->images, folders->golden)) {
        error_at(err, IN_FILE(folders->images), "this is the golden folder, so every image would match itself");
        return error_hint(err, "give --images the new pictures, and --golden those that are known to be right");
    }
    struct strings files = {0};
    bool ok = images_list(folders, folders->images, &files, err) && check_apart(folders, &files, &tests->arena, err) &&
              add_goldens(folders, &files, err) && tests_add_images(tests, folders->images, &files, err);
    for (size_t i = 0; i < tests->count; i++)
        access_note_input(tests->items[i].source);
    strings_finish(&files);
    return ok;
}

static bool prune_one(const char *golden, const char *file, struct strings *deleted, struct arena *arena,
                      struct error *err)
{
    struct strings paths = {0};
    const char *root = path_join(arena, golden, "");
    strings_add(&paths, path_join(arena, golden, file));
    bool ok = golden_list_alternates(paths.items[0], &paths, err);
    for (size_t i = 0; ok && i < paths.count; i++) {
        if (!file_is_inside(golden, paths.items[i]) || access_is_input(paths.items[i]))
            continue;
        ok = output_remove(golden, paths.items[i] + strlen(root), err);
        if (ok)
            strings_add(deleted, paths.items[i]);
    }
    strings_finish(&paths);
    return ok;
}

bool tests_prune_images(struct tests *tests, const struct image_folders *folders, struct strings *deleted,
                        struct error *err)
{
    size_t present = 0, kept = 0;
    for (size_t i = 0; i < tests->count; i++)
        present += file_exists(tests->items[i].source);
    if (!present) {
        error_at(err, IN_FILE(folders->images), "there is no image here, so --prune would delete every golden");
        return error_hint(err, "check that your program ran, and wrote its pictures to this folder");
    }
    /* These goldens bear no mark of glshot's, so the folder itself must be plainly theirs. */
    if (lies_in(folders->golden, folders->images) || lies_in(folders->golden, ".")) {
        error_at(err, IN_FILE(folders->golden), "this folder holds more than goldens, so nothing in it is pruned");
        return error_hint(err, "keep the goldens in a folder of their own");
    }
    bool ok = true;
    for (size_t i = 0; i < tests->count; i++) {
        const struct test *test = &tests->items[i];
        size_t before = deleted->count;
        ok = ok && (file_exists(test->source) || prune_one(folders->golden, test->file, deleted, &tests->arena, err));
        if (deleted->count == before)
            tests->items[kept++] = *test;
        else
            map_remove(&tests->names, test->name, strlen(test->name));
    }
    tests->count = kept;
    return ok;
}

#include "app/suite/find/orphans.h"

#include <string.h>

#include "app/files/walk.h"
#include "app/suite/name.h"
#include "app/suite/report/images.h"
#include "app/suite/report/overview.h"
#include "base/files/path.h"
#include <sys/stat.h>

static bool is_owned(const struct tests *tests, const char *file)
{
    return map_get(&tests->names, file, strlen(file) - strlen(".png")) != NULL;
}

/* What the tests say of a golden that none of them owns. */
struct scenes {
    struct map failed; /* the names of scenes that could not be drawn, and may have lost shots to the same mistake */
    struct map tested; /* by device and inode */
};

static bool identify(const char *path, uint64_t identity[2])
{
    struct stat status = {0};
    bool exists = stat(path, &status) == 0;
    identity[0] = status.st_dev;
    identity[1] = status.st_ino;
    return exists;
}

static void note_failed(struct scenes *scenes, const char *name, bool is_shot)
{
    size_t length = is_shot ? (size_t)(path_name(name) - name) - 1 : strlen(name);
    *map_slot(&scenes->failed, name, length) = scenes;
}

static void gather_scenes(struct scenes *scenes, const struct tests *tests, const struct report *run)
{
    for (size_t i = 0; i < run->tests.count; i++) {
        const struct test_result *result = run->tests.items[i];
        if (result->status == RESULT_ERROR)
            note_failed(scenes, result->name, strchr(result->name, '/') && *result->shot);
    }
    for (size_t i = 0; i < tests->count; i++) {
        const struct test *test = &tests->items[i];
        uint64_t identity[2];
        if (test_is_broken(test))
            note_failed(scenes, test->name, false);
        if ((i == 0 || test->group != test[-1].group) && identify(test->source, identity))
            *map_slot(&scenes->tested, identity, sizeof identity) = scenes;
    }
}

static bool is_orphan(const struct tests *tests, const struct scenes *scenes, const char *golden, const char *file,
                      struct arena *arena)
{
    const char *main_file = golden_of_alternate(arena, file), *scene = path_folder(arena, main_file);
    if (is_owned(tests, file) || is_owned(tests, main_file) || !tests_cover(tests, file) ||
        map_get(&scenes->failed, scene, strlen(scene)))
        return false;
    const char *maker = golden_scene(arena, golden, file);
    uint64_t identity[2];
    return !maker || !file_exists(maker) ||
           (identify(maker, identity) && map_get(&scenes->tested, identity, sizeof identity));
}

/* An optimiser strips every golden's notes. Then a file with none may well be a golden. */
static bool are_stripped(const struct tests *tests, const char *golden, const struct strings *files,
                         struct arena *arena)
{
    size_t owned = 0;
    bool marked = false;
    for (size_t i = 0; !marked && i < files->count; i++) {
        owned += is_owned(tests, files->items[i]);
        marked = is_owned(tests, files->items[i]) && golden_scene(arena, golden, files->items[i]);
    }
    return owned && !marked;
}

bool orphans_find(const struct tests *tests, const struct report *run, const char *golden, const char *report,
                  struct orphans *out, struct error *err)
{
    struct strings files = {0};
    struct scenes scenes = {0};
    gather_scenes(&scenes, tests, run);
    bool ok = !file_is_folder(golden) || walk_folder(golden, ".png", &files, err);
    bool stripped = are_stripped(tests, golden, &files, run->arena);
    for (size_t i = 0; ok && i < files.count; i++) {
        struct arena arena = {0};
        const char *file = files.items[i], *path = path_join(&arena, golden, file);
        if (is_orphan(tests, &scenes, golden, file, &arena) && !report_has_path(report, path, &arena) &&
            !report_any_has_path(path, &arena) && !report_is_overview(path, &arena)) {
            const char *scene = golden_scene(run->arena, golden, file);
            *ARENA_PUSH(run->arena, *out) = (struct orphan){
                .file = arena_strdup(run->arena, file),
                .scene = scene,
                .is_golden = test_name_is_safe(file) && (scene || (stripped && strchr(file, '/'))),
                .can_be_pruned = scene && file_is_inside(golden, path),
            };
        }
        arena_finish(&arena);
    }
    strings_finish(&files);
    map_finish(&scenes.failed, NULL);
    map_finish(&scenes.tested, NULL);
    return ok;
}

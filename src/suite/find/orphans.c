#include "suite/find/orphans.h"

#include <string.h>

#include "base/map.h"
#include "base/output.h"
#include "base/path.h"
#include "suite/name.h"
#include "suite/report/pictures.h"
#include "suite/report/report.h"
#include <sys/stat.h>

/* The scene that glshot drew a golden from; NULL if no test wrote the file. */
static const char *maker_of(struct arena *arena, const char *golden, const char *name)
{
    const char *scene = image_read_note(arena, path_join(arena, golden, name), NOTE_TEST);
    return scene ? path_normalise(arena, path_join(arena, golden, scene)) : NULL;
}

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

static void gather_scenes(struct scenes *scenes, const struct tests *tests, const json_t *entries)
{
    for (size_t i = 0; i < tests->count; i++) {
        const struct test *test = &tests->items[i];
        uint64_t identity[2];
        if (report_has_status(json_array_get(entries, i), STATUS_ERROR)) {
            struct arena arena = {0};
            const char *name = test->shot ? path_folder(&arena, test->name) : test->name;
            *map_slot(&scenes->failed, name, strlen(name)) = scenes;
            arena_finish(&arena);
        }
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
    const char *maker = maker_of(arena, golden, file);
    uint64_t identity[2];
    return !maker || !file_exists(maker) ||
           (identify(maker, identity) && map_get(&scenes->tested, identity, sizeof identity));
}

bool orphans_find(const struct tests *tests, const json_t *entries, const char *golden, const char *report,
                  struct strings *out, struct error *err)
{
    struct strings files = {0};
    struct scenes scenes = {0};
    gather_scenes(&scenes, tests, entries);
    bool ok = !file_is_folder(golden) || file_walk(golden, ".png", &files, err);
    for (size_t i = 0; ok && i < files.count; i++) {
        struct arena arena = {0};
        const char *file = files.items[i], *path = path_join(&arena, golden, file);
        if (is_orphan(tests, &scenes, golden, file, &arena) && !report_has_path(report, path) &&
            !report_any_has_path(path))
            strings_add(out, file);
        arena_finish(&arena);
    }
    strings_finish(&files);
    map_finish(&scenes.failed, NULL);
    map_finish(&scenes.tested, NULL);
    return ok;
}

bool orphans_prune(const char *golden, const char *orphan, bool *deleted, struct error *err)
{
    struct arena arena = {0};
    *deleted = maker_of(&arena, golden, orphan) && file_is_inside(golden, path_join(&arena, golden, orphan));
    arena_finish(&arena);
    return !*deleted || output_remove(golden, orphan, err);
}

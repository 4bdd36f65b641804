#include "suite/discover.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "scene/catalogue.h"
#include "scene/scene.h"

bool test_name_is_safe(const char *name)
{
    struct arena arena = {0};
    struct buffer printable = {0};
    text_append_printable(&printable, name);
    bool safe = text_equal(name, buffer_text(&printable)) && !strpbrk(name, "\\\t\n");
    char *rest = arena_strdup(&arena, name);
    for (const char *part; (part = strsep(&rest, "/"));)
        safe &= *part && !text_equal(part, ".") && !text_equal(part, "..");
    buffer_finish(&printable);
    arena_finish(&arena);
    return safe;
}

char *test_golden_path(struct arena *arena, const char *folder, const char *name)
{
    return path_join(arena, folder, text_format(arena, "%s.png", name));
}

/* The path from the scenes folder that it lies in, or else from the current folder, with a slash after it. */
static const char *prefix_of(struct arena *arena, const char *path, bool is_folder)
{
    static const char root[] = "/" SCENES_FOLDER "/";
    const char *stem = is_folder ? path : path_without_extension(arena, path);
    const char *way = text_format(arena, "/%s/", path_relative(arena, "", stem)), *scenes = strstr(way, root);
    /* The current folder may itself lie in one. */
    for (const char *rest = text_format(arena, "%s/", path_absolute(arena, stem));
         !strstr(way, root) && (rest = strstr(rest, root)); rest++)
        scenes = rest;
    if (scenes && (is_folder || scenes[strlen(root)]))
        return scenes + strlen(root);
    while (text_starts_with(way, "/../") || text_starts_with(way, "/./"))
        way = strchr(way + 1, '/');
    return way + 1;
}

struct finder {
    struct tests *tests;
    struct map scenes, names; /* to the scene's path */
    struct error *err;
};

static bool add_test(struct finder *finder, struct test test)
{
    if (!test_name_is_safe(test.name)) {
        error_at(finder->err, IN_FILE(test.scene), "`%s` cannot name a test", test.name);
        return error_hint(finder->err, "rename it in UTF-8, with no backslash or control character");
    }
    void **other = map_slot(&finder->names, test.name, strlen(test.name));
    if (*other) {
        error_at(finder->err, IN_FILE(test.scene), "two tests are named `%s`; the other is in %s", test.name,
                 (const char *)*other);
        return error_hint(finder->err,
                          "rename one of them, or test them apart, each with a --golden folder of its own");
    }
    *other = (void *)test.scene;
    *ARRAY_PUSH(finder->tests->items, finder->tests->count) = test;
    return true;
}

static bool add_scene(struct finder *finder, const char *path)
{
    struct arena *arena = &finder->tests->arena;
    const char *absolute = path_absolute(arena, path), *prefix = prefix_of(arena, path, false);
    void **seen = map_slot(&finder->scenes, absolute, strlen(absolute));
    if (*seen)
        return true;
    *seen = (void *)path;
    struct scene scene = {0};
    struct error found_again_when_run;
    size_t group = finder->tests->count;
    bool readable = scene_outline(&scene, path, &found_again_when_run);
    bool ok = readable || add_test(finder, (struct test){path_folder(arena, prefix), path, NULL, group});
    for (size_t i = 0; ok && readable && i < scene.shot_count; i++) {
        const char *name = text_format(arena, "%s%s", prefix, scene.shots[i].name);
        ok = add_test(finder, (struct test){name, path, name + strlen(prefix), group});
    }
    scene_finish(&scene);
    return ok;
}

static bool add_path(struct finder *finder, const char *path)
{
    struct arena *arena = &finder->tests->arena;
    bool is_folder = file_is_folder(path);
    bool like_a_test = strchr(path, '/') && !*path_extension(path);
    path = is_folder ? path : catalogue_locate(arena, path, finder->err);
    if (!path)
        return like_a_test && error_hint(finder->err, "to run one test by its name, use --filter");
    strings_add(&finder->tests->scopes, prefix_of(arena, path, is_folder));
    if (!is_folder)
        return add_scene(finder, path);
    struct strings files = {0};
    bool ok = catalogue_walk(path, &files, finder->err);
    for (size_t i = 0; ok && i < files.count; i++)
        ok = add_scene(finder, path_join(arena, path, files.items[i]));
    strings_finish(&files);
    return ok;
}

bool tests_discover(struct tests *tests, const struct strings *paths, struct error *err)
{
    struct finder finder = {.tests = tests, .err = err};
    bool ok = paths->count || !file_is_folder(SCENES_FOLDER) || add_path(&finder, SCENES_FOLDER);
    for (size_t i = 0; ok && i < paths->count; i++)
        ok = add_path(&finder, paths->items[i]);
    map_finish(&finder.scenes, NULL);
    map_finish(&finder.names, NULL);
    if (!ok || tests->count)
        return ok;
    error_at(err, NOWHERE, "no test found in %s", paths->count ? paths->items[0] : SCENES_FOLDER "/");
    return error_hint(err,
                      "a folder is searched for scene files; name shaders and models themselves, as in `glshot test "
                      "shaders/*.frag`, or start with `glshot init globe`");
}

void tests_filter(struct tests *tests, const struct strings *filters)
{
    size_t kept = 0;
    for (size_t i = 0; i < tests->count; i++) {
        const struct test *test = &tests->items[i];
        bool wanted = !filters->count;
        for (size_t f = 0; f < filters->count; f++) {
            const char *filter = filters->items[f];
            wanted |= strstr(test->name, filter) || fnmatch(filter, test->name, 0) == 0;
            /* A broken scene's shots are unknown, so it stays if the filter could have meant one of them. */
            wanted |= !test->shot && text_starts_with(filter, test->name) && filter[strlen(test->name)] == '/';
        }
        if (wanted)
            tests->items[kept++] = *test;
    }
    tests->count = kept;
}

void tests_finish(struct tests *tests)
{
    free(tests->items);
    strings_finish(&tests->scopes);
    arena_finish(&tests->arena);
}

#include "app/suite/find/discover.h"

#include <string.h>

#include "app/files/catalogue.h"
#include "app/files/pipes.h"
#include "app/files/walk.h"
#include "app/suite/name.h"
#include "base/files/path.h"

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
    const struct project *project;
    const char *golden;   /* optional */
    bool lenient;         /* what has no tests is passed over */
    const char *searched; /* the folder being searched, if any */
    size_t met;           /* scenes, even those met before */
    struct error *err;
};

static bool add_scene(struct finder *finder, const char *path, bool is_broken)
{
    struct tests *tests = finder->tests;
    struct arena *arena = &tests->arena;
    finder->met++;
    if (tests_have_source(tests, path))
        return true;
    struct scene scene = {.assets.inputs.reach.options = &(struct reach_options){.read = pipes_read}};
    struct error found_again_when_run;
    const char *prefix = prefix_of(arena, path, false);
    struct test test = {
        .name = path_folder(arena, prefix), .source = path, .group = tests->count, .found_in = finder->searched};
    bool readable = !is_broken && scene_outline(&scene, path, &found_again_when_run);
    bool ok = readable || tests_add(tests, test, finder->err);
    for (size_t i = 0; ok && readable && i < scene.shot_count; i++) {
        test.name = text_format(arena, "%s%s", prefix, scene.shots[i].name);
        test.shot = test.name + strlen(prefix);
        test.has_frames = scene.shots[i].node && node_get(scene.shots[i].node, "frames");
        ok = tests_add(tests, test, finder->err);
    }
    scene_finish(&scene);
    return ok;
}

/* Whether a file that does not look like a scene has a golden, and so was one. A golden names its maker, unless an
 * optimiser has stripped it; it then counts if no other scene has taken its name. */
static bool has_golden(const struct finder *finder, const char *path)
{
    struct arena *arena = &finder->tests->arena;
    struct strings files = {0};
    struct error no_goldens;
    const char *prefix = prefix_of(arena, path, false), *folder = path_join(arena, finder->golden, prefix);
    bool found = false, taken = false;
    walk_folder(folder, ".png", &files, &no_goldens);
    for (size_t i = 0; files.count && i < finder->tests->count; i++) {
        const struct test *test = &finder->tests->items[i];
        taken |= text_starts_with(test->name, prefix) ||
                 (test_is_broken(test) && text_equal(text_format(arena, "%s/", test->name), prefix));
    }
    for (size_t i = 0; !found && i < files.count; i++) {
        if (strchr(files.items[i], '/'))
            continue;
        const char *maker = golden_scene(arena, folder, files.items[i]);
        found = maker ? text_equal(path_name(maker), path_name(path)) : !taken;
    }
    strings_finish(&files);
    return found;
}

static bool add_files(struct finder *finder, const char *folder, const struct strings *files)
{
    struct arena *arena = &finder->tests->arena;
    struct strings doubtful = {0};
    finder->searched = arena_strdup(arena, folder);
    bool ok = true;
    for (size_t i = 0; ok && i < files->count; i++) {
        const char *path = path_join(arena, folder, files->items[i]);
        if (catalogue_is_drawable(path))
            ok = add_scene(finder, path, false);
        else
            strings_add(&doubtful, path);
    }
    for (size_t i = 0; ok && i < doubtful.count; i++)
        ok = !finder->golden || !has_golden(finder, doubtful.items[i]) ||
             add_scene(finder, arena_strdup(arena, doubtful.items[i]), true);
    finder->searched = NULL;
    strings_finish(&doubtful);
    return ok;
}

/* With a folder, only the files in that. */
static bool add_pattern(struct finder *finder, const struct pattern_of_tests *pattern, const char *folder)
{
    struct arena *arena = &finder->tests->arena;
    struct strings found = {0}, files = {0};
    bool ok = catalogue_match(pattern->text, &found, arena, finder->err);
    const char *root = folder ? path_join(arena, path_absolute(arena, folder), "") : "/";
    for (size_t i = 0; i < found.count; i++)
        if (text_starts_with(path_absolute(arena, found.items[i]), root))
            strings_add(&files, found.items[i]);
    size_t before = finder->met;
    ok = ok && add_files(finder, "", &files);
    if (ok && !folder && !finder->lenient && finder->met == before) {
        error_at(finder->err, pattern->place, "no shader, model or scene matches `%s`", pattern->text);
        ok = error_hint(finder->err, "a pattern counts from the current folder, and only ** reaches into sub-folders");
    }
    strings_finish(&found);
    strings_finish(&files);
    return ok;
}

static bool add_patterns(struct finder *finder, const char *folder)
{
    bool ok = true;
    for (size_t i = 0; ok && i < finder->project->pattern_count; i++)
        ok = add_pattern(finder, &finder->project->patterns[i], folder);
    return ok;
}

static bool add_folder(struct finder *finder, const char *folder)
{
    struct strings files = {0};
    strings_add(&finder->tests->scopes, prefix_of(&finder->tests->arena, folder, true));
    bool ok = walk_folder(folder, SCENE_EXTENSIONS " " SCENE_JSON_EXTENSION, &files, finder->err) &&
              add_files(finder, folder, &files);
    strings_finish(&files);
    return ok;
}

#define FOLDER_HINT                                                                                                  \
    "a folder is searched for scene files; name shaders and models themselves, as in `glshot test shaders/*.frag`, " \
    "or "                                                                                                            \
    "under `tests` in " PROJECT_FILE

static bool add_path(struct finder *finder, const char *path)
{
    struct arena *arena = &finder->tests->arena;
    if (file_is_folder(path)) {
        size_t before = finder->met;
        bool ok = add_folder(finder, path) && add_patterns(finder, path);
        if (finder->met == before)
            warnings_note(&finder->tests->warnings, WARNING_SETTING_UNUSED, NOWHERE, FOLDER_HINT, "no test found in %s",
                          path);
        return ok;
    }
    bool like_a_test = strchr(path, '/') && !*path_extension(path);
    path = catalogue_locate(arena, path, finder->err);
    if (!path && finder->lenient)
        return true;
    if (!path)
        return like_a_test && error_hint(finder->err, "to run one test by its name, use --only or --filter");
    strings_add(&finder->tests->scopes, prefix_of(arena, path, false));
    return add_scene(finder, arena_strdup(arena, path), false);
}

static bool add_paths(struct finder *finder, const struct strings *paths)
{
    if (!paths->count) {
        strings_add(&finder->tests->scopes, "");
        return (!file_is_folder(SCENES_FOLDER) || add_folder(finder, SCENES_FOLDER)) && add_patterns(finder, NULL);
    }
    bool ok = true;
    for (size_t i = 0; ok && i < paths->count; i++)
        ok = add_path(finder, paths->items[i]);
    return ok;
}

bool tests_discover_any(struct tests *tests, const struct strings *paths, const struct project *project,
                        struct error *err)
{
    struct error passed_over;
    bool ok = add_paths(&(struct finder){tests, project, .lenient = true, .err = &passed_over}, paths);
    if (!ok)
        *err = passed_over;
    return ok;
}

bool tests_discover(struct tests *tests, const struct strings *paths, const struct project *project, const char *golden,
                    struct error *err)
{
    bool ok = add_paths(&(struct finder){tests, project, golden, .err = err}, paths);
    if (!ok || tests->count)
        return ok;
    error_at(err, NOWHERE, "no test found in %s", paths->count ? paths->items[0] : SCENES_FOLDER "/");
    return error_hint(err, FOLDER_HINT "; or start with `glshot init globe`");
}

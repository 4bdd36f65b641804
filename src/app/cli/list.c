#include "app/cli/console.h"
#include "app/files/catalogue.h"
#include "base/files/path.h"

static void show(const char *name, const char *path, bool built_in, json_t *entries)
{
    struct scene scene = {0};
    struct error err;
    bool readable = scene_outline(&scene, path, &err);
    json_t *shots = json_array();
    for (size_t i = 0; readable && i < scene.shot_count; i++)
        json_array_append_new(shots, json_text(scene.shots[i].name));
    console_result("%-16s %s%s%s%s", name, readable ? scene.description : err.message, built_in ? "" : "  (",
                   built_in ? "" : path, built_in ? "" : ")");
    json_array_append_new(entries, json_pack("{s:o, s:o, s:o, s:o}", "name", json_text(name), "path",
                                             json_text(built_in ? NULL : path), "description",
                                             json_text(scene.description), "shots", shots));
    scene_finish(&scene);
}

static enum status list(struct options *options)
{
    struct arena *arena = &options->arena;
    struct strings files = {0}, local = {0}, built_in = {0};
    struct error err;
    bool ok = !file_is_folder(SCENES_FOLDER) || catalogue_walk(SCENES_FOLDER, &files, arena, &err);
    json_t *entries = json_array();
    for (size_t i = 0; i < files.count; i++) {
        strings_add(&local, path_without_extension(arena, files.items[i]));
        show(local.items[i], path_join(arena, SCENES_FOLDER, files.items[i]), false, entries);
    }
    catalogue_builtin_names(&built_in, arena);
    for (size_t i = 0; i < built_in.count; i++)
        if (!strings_contain(&local, built_in.items[i]))
            show(built_in.items[i], scene_builtin_path(arena, built_in.items[i]), true, entries);
    console_json(json_pack("{s:o}", "scenes", entries));
    strings_finish(&files);
    strings_finish(&local);
    strings_finish(&built_in);
    return ok ? STATUS_DONE : console_fail(&err);
}

const struct command command_list = {
    "list", "", "Name the built-in scenes, and those in scenes/", 0, 0, {&options_common}, list};

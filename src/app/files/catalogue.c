#include "app/files/catalogue.h"

#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "app/files/pipes.h"
#include "app/files/walk.h"
#include "base/files/path.h"
#include "base/files/textfile.h"
#include "import/import.h"
#include "scene/objects/vertex_shader.h"
#include "scene/packages/packages.h"
#include "scene/scene.h"

void catalogue_builtin_names(struct strings *names, struct arena *arena)
{
    for (const struct embedded_file *file = embedded_files; file->path; file++)
        if (text_starts_with(file->path, SCENES_FOLDER "/") && text_ends_with(file->path, ".yaml"))
            strings_add(names, path_without_extension(arena, path_name(file->path)));
}

bool catalogue_is_drawable(const char *path)
{
    bool is_json = path_has_extension(path, SCENE_JSON_EXTENSION);
    if (!is_json && !text_equal(path_name(path), PROJECT_FILE))
        return true;
    struct buffer text = {0};
    struct error ignored;
    bool is_unread = !pipes_read(path, SCENE_MAX_FILE_SIZE, &text, &ignored);
    textfile_decode(&text, path, &ignored);
    bool is_scene = is_unread || strstr(buffer_text(&text), is_json ? "\"objects\"" : "objects:") ||
                    (is_json && packages_has_json(buffer_text(&text)));
    buffer_finish(&text);
    return is_scene;
}

bool catalogue_walk(const char *folder, struct strings *files, struct arena *arena, struct error *err)
{
    struct strings found = {0};
    bool ok = walk_folder(folder, SCENE_EXTENSIONS " " SCENE_JSON_EXTENSION, &found, err);
    for (size_t i = 0; i < found.count; i++)
        if (catalogue_is_drawable(path_join(arena, folder, found.items[i])))
            strings_add(files, found.items[i]);
    strings_finish(&found);
    return ok;
}

/* None that commonly means something else, as .asm, .par, .abc, .mesh, .mdl and .x do. */
#define UNREAD_MODEL_EXTENSIONS                                                                                     \
    ".brep .x_t .x_b .sat .sab .jt .3dxml .prc .u3d .dwg .dgn .rvt .rfa .nwd .skp .3dm "                            \
    ".sldprt .sldasm .catpart .catproduct .ipt .iam .prt .f3d .f3z .fcstd .blend .max .ma .mb .c4d .lwo .lxo .ztl " \
    ".usd .usda .usdc .usdz .wrl .vrml .x3db .x3dv .drc .vox .pmx .md2 .md3 .md5mesh .iqm .b3d .vtk .vtp .vtu "     \
    ".e57 .las .laz .pcd .splat .ksplat .spz"

bool catalogue_is_unread_model(const char *path)
{
    return path_has_extension(path, UNREAD_MODEL_EXTENSIONS) && !import_reads(path);
}

bool catalogue_walk_drawable(const char *folder, struct strings *files, struct arena *arena, struct error *err)
{
    struct strings scenes = {0};
    bool ok = catalogue_walk(folder, &scenes, arena, err);
    for (size_t i = 0; i < scenes.count; i++)
        if (!text_equal(path_name(scenes.items[i]), PROJECT_FILE))
            strings_add(files, scenes.items[i]);
    ok = ok &&
         walk_folder(folder, text_format(arena, "%s " UNREAD_MODEL_EXTENSIONS, import_extensions(arena)), files, err);
    strings_finish(&scenes);
    return ok;
}

static void explain_missing(struct arena *arena, const char *name, const struct strings *local, struct error *err)
{
    struct strings names = {0};
    catalogue_builtin_names(&names, arena);
    struct suggestion suggestion = {.word = name};
    for (size_t i = 0; i < local->count; i++)
        suggestion_offer(&suggestion, path_without_extension(arena, local->items[i]));
    for (size_t i = 0; i < names.count; i++)
        suggestion_offer(&suggestion, names.items[i]);
    if (file_is_folder(name)) {
        error_at(err, IN_FILE(name), "this is a folder, not a scene");
        error_hint(err, "name the files in it, as in %s", path_join(arena, name, "*.glb"));
    } else {
        error_at(err, IN_FILE(name), "no such file or scene");
        if (suggestion.best && !*path_extension(name))
            error_hint(err, "did you mean `%s`?", suggestion.best);
        else
            error_hint(err, "check the path; `glshot list` names the scenes");
    }
    strings_finish(&names);
}

const char *catalogue_locate(struct arena *arena, const char *name, struct error *err)
{
    if (file_exists(name))
        return name;
    const char *path = text_format(arena, SCENES_FOLDER "/%s.yaml", name);
    if (file_exists(path))
        return path;
    struct strings local = {0};
    struct error ignored;
    /* A list may name thousands of models that are missing. */
    if (!import_reads(name) || file_exists(text_format(arena, SCENES_FOLDER "/%s.yml", name)) ||
        file_exists(text_format(arena, SCENES_FOLDER "/%s.json", name)))
        catalogue_walk(SCENES_FOLDER, &local, arena, &ignored);
    path = scene_builtin_path(arena, name);
    for (size_t i = 0; i < local.count; i++)
        if (text_equal(path_without_extension(arena, local.items[i]), name))
            path = path_join(arena, SCENES_FOLDER, local.items[i]);
    if (!path)
        explain_missing(arena, name, &local, err);
    strings_finish(&local);
    return path;
}

#define WILDCARDS "*?["

/* The folder under which all of a pattern's matches lie; "" for the current one. */
static const char *pattern_root(struct arena *arena, const char *pattern)
{
    return file_is_folder(pattern) ? pattern
                                   : path_folder(arena, arena_strndup(arena, pattern, strcspn(pattern, WILDCARDS)));
}

const char *catalogue_pattern_reach(struct arena *arena, const char *pattern, int *levels)
{
    const char *root = pattern_root(arena, pattern), *rest = pattern + strlen(root);
    rest += strspn(rest, "/");
    *levels = !*rest || strstr(rest, "**") ? INT_MAX : 1;
    for (; *levels < INT_MAX && *rest; rest++)
        *levels += *rest == '/';
    return *root ? root : ".";
}

/* One part after another. */
static bool parts_match(const char *pattern, const char *path)
{
    size_t length = strcspn(pattern, "/"), own = strcspn(path, "/");
    if (length == 2 && text_starts_with(pattern, "**"))
        return !pattern[length] || parts_match(pattern + length + 1, path) ||
               (path[own] && parts_match(pattern, path + own + 1));
    struct arena arena = {0};
    bool same = fnmatch(arena_strndup(&arena, pattern, length), arena_strndup(&arena, path, own), 0) == 0;
    arena_finish(&arena);
    if (!same || !pattern[length] || !path[own])
        return same && !pattern[length] && !path[own];
    return parts_match(pattern + length + 1, path + own + 1);
}

void catalogue_drop_vertex_shaders(const char *folder, struct strings *files)
{
    struct arena arena = {0};
    struct map vertex_shaders = {0};
    for (size_t i = 0; i < files->count; i++) {
        const char *path = path_join(&arena, folder, files->items[i]);
        const char *vertex =
            path_has_extension(path, SHADER_EXTENSIONS) ? vertex_shader_find(path, NULL, &arena) : NULL;
        if (vertex)
            *map_slot(&vertex_shaders, vertex, strlen(vertex)) = files;
    }
    size_t kept = 0;
    for (size_t i = 0; i < files->count; i++) {
        const char *path = path_join(&arena, folder, files->items[i]);
        if (map_get(&vertex_shaders, path, strlen(path)))
            free(files->items[i]);
        else
            files->items[kept++] = files->items[i];
    }
    files->count = kept;
    map_finish(&vertex_shaders, NULL);
    arena_finish(&arena);
}

bool catalogue_match(const char *pattern, struct strings *paths, struct arena *arena, struct error *err)
{
    if (file_exists(pattern)) {
        strings_add(paths, pattern);
        return true;
    }
    struct strings found = {0};
    const char *root = pattern_root(arena, pattern), *start = *root ? root : ".";
    const char *rest = pattern + strlen(root) + strspn(pattern + strlen(root), "/");
    const char *extensions = text_format(arena, SCENE_EXTENSIONS " " SCENE_JSON_EXTENSION " " SHADER_EXTENSIONS " %s",
                                         import_extensions(arena));
    bool ok = !file_is_folder(start) || walk_folder(start, extensions, &found, err);
    catalogue_drop_vertex_shaders(start, &found);
    for (size_t i = 0; i < found.count; i++)
        if (!*rest || parts_match(rest, found.items[i]))
            strings_add(paths, path_join(arena, root, found.items[i]));
    strings_finish(&found);
    return ok;
}

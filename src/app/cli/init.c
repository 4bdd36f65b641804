#include <string.h>

#include "app/cli/console.h"
#include "app/files/catalogue.h"
#include "app/files/output.h"
#include "base/files/path.h"
#include <sys/stat.h>

/* Adds a built-in file, and each that it names by a path from its own folder. */
static void gather(struct arena *arena, const struct embedded_file *file, struct strings *paths)
{
    if (strings_contain(paths, file->path))
        return;
    strings_add(paths, file->path);
    const char *folder = path_folder(arena, file->path);
    for (const struct embedded_file *other = embedded_files; other->path; other++)
        if (strstr(file->data, path_relative(arena, folder, other->path)))
            gather(arena, other, paths);
}

static bool write_out(struct options *options, const struct strings *paths, json_t *written, struct error *err)
{
    struct arena *arena = &options->arena;
    const char *folder = options->arguments.count > 1 ? options->arguments.items[1] : "";
    for (int writing = 0; writing < 2; writing++) {
        for (size_t i = 0; i < paths->count; i++) {
            const struct embedded_file *file = embedded_find(path_join(arena, EMBEDDED_ROOT, paths->items[i]));
            const char *path = path_join(arena, folder, file->path);
            struct stat status;
            bool is_there = lstat(path, &status) == 0;
            if (is_there && !file_holds(path, file->data, file->size)) {
                error_at(err, IN_FILE(path), "this file exists with other contents, so nothing was written");
                return error_hint(err, "move it away, or name another folder: glshot init NAME DIR");
            }
            if (!writing)
                continue;
            if (!is_there && !output_save(path, OUTPUT_DERIVED, file->data, file->size, err))
                return false;
            json_array_append_new(written, json_text(path));
            if (!options->quiet)
                console_result("%s", path);
        }
    }
    return true;
}

static enum status init(struct options *options)
{
    const char *name = options->arguments.items[0], *path = scene_builtin_path(&options->arena, name);
    struct strings paths = {0};
    struct error err;
    if (!path) {
        error_at(&err, NOWHERE, "there is no built-in scene `%s`", name);
        error_hint(&err, "`glshot list` names them");
        return console_fail(&err);
    }
    gather(&options->arena, embedded_find(path), &paths);
    json_t *written = json_array();
    bool ok = write_out(options, &paths, written, &err);
    if (ok)
        console_json(json_pack("{s:O}", "files", written));
    json_decref(written);
    strings_finish(&paths);
    return ok ? STATUS_DONE : console_fail(&err);
}

const struct command command_init = {
    "init", "NAME [DIR]", "Write an editable copy of a built-in scene", 1, 2, {&options_common}, init};

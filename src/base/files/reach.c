#include "base/files/reach.h"

#include <string.h>
#include <unistd.h>

#include "base/files/embedded.h"
#include "base/files/path.h"

/* What follows the root in a path: "" for the root itself, and NULL if the path is not under it. */
static const char *below(const char *root, const char *path)
{
    size_t length = strlen(root) - text_ends_with(root, "/");
    return strncmp(path, root, length) == 0 && (!path[length] || path[length] == '/') ? path + length : NULL;
}

static const char *resolve(const struct reach *reach, const char *path, struct arena *arena)
{
    const struct reach_options *options = reach->options;
    const char *real = path_resolve(arena, path), *rest = options && options->copy ? below(options->copy, real) : NULL;
    return rest ? text_format(arena, "%s%s", options->original, rest) : real;
}

void reach_add(struct reach *reach, const char *path)
{
    struct arena arena = {0};
    strings_add(&reach->roots, resolve(reach, path, &arena));
    arena_finish(&arena);
}

/* The nearest, from a folder upwards. The root of the file system is none, even with a /scenes mounted in it. */
static void add_project(struct reach *reach, const char *folder, bool is_model, struct arena *arena)
{
    for (const char *inner = ""; !text_equal(folder, "/");
         inner = path_name(folder), folder = path_folder(arena, folder)) {
        if (access(path_join(arena, folder, PROJECT_FILE), F_OK) == 0 ||
            (!is_model && (access(path_join(arena, folder, ".git"), F_OK) == 0 || text_equal(inner, SCENES_FOLDER)))) {
            strings_add(&reach->roots, folder);
            return;
        }
    }
}

static void add_folder(struct reach *reach, const char *folder, bool is_model, struct arena *arena)
{
    strings_add(&reach->roots, folder);
    add_project(reach, folder, is_model, arena);
    if (is_model)
        strings_add(&reach->beside, path_folder(arena, folder));
}

/* A file that is a link has two folders. A pipe has none, and counts from the current one. */
static void add_file(struct reach *reach, const char *path, bool is_model)
{
    if (embedded_find(path))
        return;
    struct arena arena = {0};
    bool is_pipe = file_is_special(path) || text_starts_with(path, "/dev/fd/") || text_equal(path, "/dev/stdin");
    const char *folder = resolve(reach, is_pipe ? "" : path_folder(&arena, path), &arena);
    const char *real_folder = is_pipe ? folder : path_folder(&arena, resolve(reach, path, &arena));
    add_folder(reach, folder, is_model, &arena);
    if (!text_equal(real_folder, folder))
        add_folder(reach, real_folder, is_model, &arena);
    arena_finish(&arena);
}

void reach_add_scene(struct reach *reach, const char *path)
{
    add_file(reach, path, false);
}

void reach_add_model(struct reach *reach, const char *path)
{
    add_file(reach, path, true);
}

static bool holds(const char *root, const char *real)
{
    const char *rest = below(root, real);
    return *real && rest && !strstr(rest, "/.");
}

/* These folders are not resolved, so a link by such a name gains nothing. */
static bool holds_beside(const char *parent, const char *real)
{
    const char *rest = holds(parent, real) ? below(parent, real) : "";
    return strcasestr(rest, "/textures/") == rest || strcasestr(rest, "/materials/") == rest;
}

static bool is_within(const struct reach *reach, const char *real, struct arena *arena)
{
    const struct reach_options *options = reach->options;
    bool within = false;
    for (size_t i = 0; !within && i < reach->roots.count; i++)
        within = holds(reach->roots.items[i], real);
    for (size_t i = 0; !within && i < reach->beside.count; i++)
        within = holds_beside(reach->beside.items[i], real);
    const struct strings *allowed[] = {options ? &options->folders : NULL, options ? options->typed : NULL};
    for (size_t list = 0; list < COUNT_OF(allowed); list++)
        for (size_t i = 0; !within && allowed[list] && i < allowed[list]->count; i++)
            within = holds(resolve(reach, allowed[list]->items[i], arena), real);
    return within;
}

bool reach_allows(const struct reach *reach, const char *path)
{
    struct arena arena = {0};
    bool allows = embedded_find(path) || is_within(reach, resolve(reach, path, &arena), &arena);
    arena_finish(&arena);
    return allows;
}

bool reach_check(const struct reach *reach, const char *path, struct error *err)
{
    if (reach_allows(reach, path))
        return true;
    struct arena arena = {0};
    struct buffer allowance = {0};
    const char *real = resolve(reach, path, &arena);
    bool is_link = !text_equal(real, path_absolute(&arena, path)) && !(reach->options && reach->options->copy);
    error_at(err, IN_FILE(path), "%s is %soutside the folders that these files may name, so it is not read",
             is_link ? text_format(&arena, "this leads to %s, which", real) : "this",
             strstr(real, "/.") ? "hidden, or " : "");
    /* A hidden file can only be allowed by its own name. */
    text_append_shell_word(&allowance, *path_name(real) == '.' ? real : path_folder(&arena, real));
    error_fill_hint(err, "if it is meant to be read, give --allow-read %s", buffer_text(&allowance));
    buffer_finish(&allowance);
    arena_finish(&arena);
    return false;
}

bool reach_check_found(const struct reach_options *options, const char *folder, const char *path, struct error *err)
{
    struct arena arena = {0};
    struct reach reach = {options};
    add_folder(&reach, resolve(&reach, folder, &arena), false, &arena);
    bool ok = reach_check(&reach, path, err);
    reach_finish(&reach);
    arena_finish(&arena);
    return ok;
}

void reach_finish(struct reach *reach)
{
    strings_finish(&reach->roots);
    strings_finish(&reach->beside);
}

#include "app/export/options/sources.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "app/export/stamp.h"
#include "app/files/catalogue.h"
#include "app/files/walk.h"
#include "base/files/path.h"
#include "base/files/textfile.h"
#include "image/decode.h"
#include "image/movie/container.h"
#include "scene/objects/object.h"

enum { MOST_SOURCES = 10000000, LIST_MEBIBYTES = 1024 };

/* The folder as it was written; from the current one, if an absolute path lies under that. */
static const char *folder_of(struct arena *arena, const char *path)
{
    const char *folder = path_folder(arena, path_normalise(arena, path));
    const char *relative = *folder == '/' ? path_relative(arena, ".", folder) : folder;
    return text_starts_with(relative, "..") ? folder : relative;
}

static bool add_folder(struct sources *sources, const char *folder, struct error *err)
{
    struct strings files = {0};
    size_t before = sources->count;
    const char *root = arena_strdup(&sources->arena, folder);
    bool ok = catalogue_walk_drawable(folder, &files, &sources->arena, err) &&
              (!sources->with_shaders || walk_folder(folder, SHADER_EXTENSIONS, &files, err));
    catalogue_drop_vertex_shaders(folder, &files);
    for (size_t i = 0; i < files.count; i++) {
        const char *path = path_join(&sources->arena, folder, files.items[i]);
        if (path_has_extension(path, ".ply") && stamp_holds_for_file(path)) /* an earlier run's points */
            continue;
        *ARRAY_PUSH(sources->items, sources->count) =
            (struct source){path, path, path_folder(&sources->arena, files.items[i]), root, true};
    }
    if (ok && sources->count == before && sources->with_shaders) {
        ok = error_at(err, IN_FILE(folder), "this folder holds no shader, scene or model");
    } else if (ok && sources->count == before) {
        error_at(err, IN_FILE(folder), "this folder holds no model and no scene");
        ok = error_hint(err, "check the path; shaders are named one by one, as in %s",
                        path_join(&sources->arena, folder, "*.frag"));
    }
    sources->many = true;
    strings_finish(&files);
    return ok;
}

static bool check_count(size_t count, struct error *err)
{
    return count <= MOST_SOURCES || error_at(err, NOWHERE, "more scenes than the limit of %d", MOST_SOURCES);
}

/* A scene beats a folder of the same name, which may well hold its frames. */
static bool add(struct sources *sources, const char *name, struct error *err)
{
    struct arena scratch = {0};
    const char *path = catalogue_locate(&scratch, name, err);
    bool is_folder = !path && file_is_folder(name);
    if (!is_folder) {
        struct source *source = ARRAY_PUSH(sources->items, sources->count);
        source->given = arena_strdup(&sources->arena, name);
        source->path = path == name ? source->given : path ? arena_strdup(&sources->arena, path) : NULL;
        source->folder = path == name ? arena_strdup(&sources->arena, folder_of(&scratch, name)) : "";
    }
    arena_finish(&scratch);
    return (!is_folder || add_folder(sources, name, err)) && check_count(sources->count, err);
}

static size_t count_lines(const char *text)
{
    size_t count = 0;
    for (; *(text += strspn(text, " \t\r\n")); text += strcspn(text, "\r\n"))
        count++;
    return count;
}

/* Editors and spreadsheets leave spaces round a path, and file managers quotes. A file that really has them wins. */
static const char *trim(char *line)
{
    size_t length = strlen(line), lead = strspn(line, " \t"), end = length;
    while (end > lead && strchr(" \t", line[end - 1]))
        end--;
    if (end - lead > 2 && strchr("\"'", line[lead]) && line[end - 1] == line[lead]) {
        lead++;
        end--;
    }
    if (end - lead == length || file_exists(line) || file_is_folder(line))
        return line;
    line[end] = '\0';
    return line + lead;
}

static bool add_list(struct sources *sources, const char *list, struct error *err)
{
    struct buffer text = {0};
    bool ok = text_equal(list, "-")
                  ? file_read_open(STDIN_FILENO, "standard input", LIST_MEBIBYTES * MEBIBYTE, &text, err)
                  : file_read(list, LIST_MEBIBYTES * MEBIBYTE, &text, err);
    ok = ok && (textfile_decode(&text, list, err) ||
                error_hint(err, "save it as UTF-8, with one path on each line, and not as `find -print0` does"));
    ok = ok && check_count(count_lines(buffer_text(&text)), err);
    char *rest = text.data;
    for (char *line; ok && (line = strsep(&rest, "\r\n"));) {
        const char *name = trim(line);
        ok = !*name || add(sources, name, err);
    }
    buffer_finish(&text);
    return ok && (sources->count || error_at(err, IN_FILE(list), "the list names no scene"));
}

bool sources_gather(struct sources *sources, const struct strings *names, const char *list, struct error *err)
{
    sources->many = list || names->count > 1;
    for (size_t i = 0; i < names->count; i++)
        if (!add(sources, names->items[i], err))
            return false;
    return !list || add_list(sources, list, err);
}

/* Of the textures that flags give, the last in the list is the first, whose size `-r source` takes. */
static struct entries with_image(struct arena *arena, struct entries others, const char *sampler, const char *image)
{
    struct entry *items = arena_zeroed(arena, others.count + 1, sizeof *items);
    size_t count = 0;
    for (size_t i = 0; i < others.count; i++)
        if (!text_equal(others.items[i].name, sampler))
            items[count++] = others.items[i];
    items[count++] =
        (struct entry){sampler, .texture = texture_from_bitmap(arena, (struct bitmap){.path = image}, NOWHERE)};
    return (struct entries){items, count};
}

bool sources_multiply(struct sources *sources, const char *sampler, const char *folder, struct entries textures,
                      struct error *err)
{
    struct arena *arena = &sources->arena;
    struct strings files = {0};
    bool ok = walk_folder(folder, IMAGE_EXTENSIONS " " IMAGE_UNREAD_EXTENSIONS " " VIDEO_EXTENSIONS, &files, err);
    if (ok && !files.count) {
        error_at(err, IN_FILE(folder), "this folder holds no image");
        ok = error_hint(err, "--each takes the files under it that end in " IMAGE_EXTENSIONS " " VIDEO_EXTENSIONS);
    }
    ok = ok && (files.count * sources->count <= MOST_SOURCES ||
                error_at(err, NOWHERE, "more pictures than the limit of %d", MOST_SOURCES));
    struct source *scenes = arena_adopt(arena, sources->items);
    size_t count = sources->count;
    *sources = (struct sources){.many = true, .arena = *arena};
    for (size_t i = 0; ok && i < count * files.count; i++) {
        struct source source = scenes[i / files.count];
        const char *file = files.items[i % files.count];
        const char *scene = count > 1 ? path_without_extension(arena, path_name(source.given)) : "";
        source.image = path_join(arena, folder, file);
        source.given = source.path ? source.image : source.given;
        source.folder = path_join(arena, scene, path_folder(arena, file));
        source.found = true;
        source.textures = with_image(arena, textures, sampler, source.image);
        if (source.path || i % files.count == 0)
            *ARRAY_PUSH(sources->items, sources->count) = source;
    }
    strings_finish(&files);
    return ok;
}

void sources_finish(struct sources *sources)
{
    free(sources->items);
    arena_finish(&sources->arena);
    *sources = (struct sources){0};
}

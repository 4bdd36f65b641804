#include "app/files/access.h"

#include <sys/stat.h>

#include "base/digest.h"
#include "base/files/numbered.h"
#include "base/files/path.h"
#include "base/map.h"

/* Sets of digests, which are shorter than paths: there is one for each frame of a batch. */
static struct {
    struct map inputs, absent, outputs;
} record;

static void add(struct map *set, struct digest key)
{
    *map_slot(set, &key, sizeof key) = set;
}

static bool has(const struct map *set, struct digest key)
{
    return map_get(set, &key, sizeof key) != NULL;
}

/* Of no bytes, unless it is a regular file. */
static struct digest digest_file(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return (struct digest){0};
    return digest_of((uint64_t[]){status.st_dev, status.st_ino}, 2 * sizeof(uint64_t));
}

/* The same for every path to a name in a folder, whether or not that folder has been made yet. */
static struct digest digest_place(const char *path)
{
    struct arena arena = {0};
    const char *folder = path_resolve(&arena, path_folder(&arena, path));
    const char *place = *folder ? path_join(&arena, folder, path_name(path)) : path;
    struct digest digest = digest_add_text((struct digest){0}, path_normalise(&arena, place));
    arena_finish(&arena);
    return digest;
}

static bool note_file(const char *path)
{
    struct digest file = digest_file(path);
    if (file.size)
        add(&record.inputs, file);
    return file.size;
}

void access_note_input(const char *path)
{
    if (note_file(path))
        return;
    struct arena arena = {0};
    struct numbered_files frames = numbered_find(&arena, path);
    for (size_t i = 0; i < frames.count; i++)
        note_file(numbered_name(&arena, &frames.name, frames.numbers[i]));
    arena_finish(&arena);
}

void access_note_inputs(const struct strings *paths)
{
    for (size_t i = 0; i < paths->count; i++)
        access_note_input(paths->items[i]);
}

void access_note_absent_input(const char *path)
{
    add(&record.absent, digest_place(path));
}

bool access_is_input(const char *path)
{
    return has(&record.inputs, digest_file(path)) || (record.absent.root && has(&record.absent, digest_place(path)));
}

bool access_check(const char *path, struct error *err)
{
    if (!access_is_input(path))
        return true;
    error_at(err, IN_FILE(path), "this file is one of the inputs, so it is not overwritten");
    return error_hint(err, "write somewhere else, or keep a copy of the input under another name and read that");
}

bool access_claim(const char *path, struct error *err)
{
    struct digest place = digest_place(path);
    if (has(&record.outputs, place)) {
        error_at(err, IN_FILE(path), "two outputs would be written here, so the first is kept");
        return error_hint(err, "rename one of their sources, or write them in separate runs to separate folders");
    }
    add(&record.outputs, place);
    return true;
}

bool access_is_output(const char *path)
{
    return record.outputs.root && has(&record.outputs, digest_place(path));
}

bool access_refuse_foreign(const char *path, struct error *err)
{
    error_at(err, IN_FILE(path), "this file is not part of a glshot report, so it is not overwritten");
    return error_hint(err, "move it away, or choose another folder");
}

void access_forget(void)
{
    map_finish(&record.inputs, NULL);
    map_finish(&record.absent, NULL);
    map_finish(&record.outputs, NULL);
}

#include "app/export/write/earlier.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "app/export/fingerprint.h"
#include "app/export/write/dataset_files.h"
#include "app/export/write/replace.h"
#include "app/files/access.h"
#include "base/files/path.h"
#include "image/maker.h"

#define DIGITS "0123456789"

/* In the order of deleting. Those that tell of another run go last, so a run that is killed meanwhile leaves that
 * known. */
enum standing { UNMARKED, STALE_CAMERAS, STALE_FRAME, KEPT };

struct earlier_file {
    char *path;
    const struct dataset_file *cameras; /* NULL for a frame's file */
    bool in_subfolder;                  /* where a project has its files */
    size_t number;
    enum channel channel;
    bool wanted; /* the whole run has a file of this name */
    enum standing standing;
};

static bool is_project(const struct item *item)
{
    return dataset_is_project(item->destination->options->camera_format);
}

static enum standing judge_frame(const struct earlier_file *file, const struct item *item, struct arena *arena)
{
    const char *found = maker_note(arena, file->path, NOTE_FRAME);
    if (file->in_subfolder && !file->wanted &&
        !(found ? text_ends_with(found, FINGERPRINT_IN_PROJECT) : is_project(item)))
        return KEPT;
    if (!found) /* an NPY file with no notes at all may be this run's */
        return maker_note(arena, file->path, NOTE_INPUTS) ? STALE_FRAME : UNMARKED;
    /* A still, or frame 0 of `a1` under the name that frame 10 of `a` would have, is no part of this sequence. */
    if (!file->wanted && !text_starts_with(found, text_format(arena, "%zu ", file->number)))
        return KEPT;
    if (file->number >= item->timeline.count)
        return STALE_FRAME;
    /* Another channel or kind of the very same frame still fits. */
    const char *own = fingerprint_frame(item, file->number, file->channel, arena);
    return strncmp(found, own, file->wanted ? SIZE_MAX : (size_t)(strrchr(own, ' ') - own)) == 0 ? KEPT : STALE_FRAME;
}

static bool is_in_the_way(const struct earlier_file *file, const struct item *item)
{
    return file->cameras && !file->cameras->write && dataset_file_belongs(file->cameras, item);
}

static enum standing judge_cameras(const struct earlier_file *file, const struct item *item)
{
    if (file->wanted && dataset_file_is_current(file->cameras, file->path, item))
        return KEPT;
    return is_in_the_way(file, item) || dataset_file_is_own(file->path) ? STALE_CAMERAS : KEPT;
}

static enum standing judge(const struct earlier_file *file, const struct item *item)
{
    if (access_is_input(file->path) || access_is_output(file->path))
        return KEPT;
    if (file->cameras)
        return judge_cameras(file, item);
    struct arena arena = {0};
    enum standing standing = maker_of(file->path) == MAKER_EXPORT ? judge_frame(file, item, &arena) : KEPT;
    arena_finish(&arena);
    return standing;
}

static void add(struct earlier_files *files, const char *path, struct earlier_file file)
{
    if (!file_exists(path))
        return;
    file.path = memory_strdup(path);
    *ARRAY_PUSH(files->items, files->count) = file;
}

static void add_camera_files(struct earlier_files *files, const struct item *item, const char *folder,
                             struct arena *arena)
{
    for (const struct dataset_file *file = dataset_files; file->name; file++)
        add(files, path_join(arena, folder, file->name),
            (struct earlier_file){.cameras = file,
                                  .in_subfolder = strchr(file->name, '/'),
                                  .wanted = file->write && dataset_file_belongs(file, item)});
}

/* `name` is an entry of the folder in which the frames are numbered, and has this number in the right place. */
static void add_frame_files(struct earlier_files *files, const struct item *item, const char *name, size_t number)
{
    struct arena arena = {0};
    const struct numbered *pattern = &item->target.frames;
    const char *colour = numbered_name(&arena, pattern, number), *stem = path_without_extension(&arena, colour);
    const struct codec *kind = codec_for_path(name);
    bool numbers_folders = strchr(pattern->after, '/');
    for (enum channel channel = 0; channel < CHANNEL_COUNT; channel++) {
        const char *own = item->destination->encoding.kinds[channel] ? item_file(item, number, channel, &arena) : "";
        const char *any = text_format(&arena, "%s%s%s%s", stem, channel ? "." : "",
                                      channel ? channel_names[channel] : "", path_extension(name));
        const char *path = numbers_folders ? own : kind && text_equal(path_name(any), name) ? any : "";
        add(files, path,
            (struct earlier_file){.number = number,
                                  .channel = channel,
                                  .wanted = number < item->timeline.count && text_equal(path, own)});
    }
    arena_finish(&arena);
}

static void list_folder(const char *folder, struct strings *names)
{
    DIR *listing = opendir(*folder ? folder : ".");
    if (!listing)
        return;
    for (struct dirent *entry; (entry = readdir(listing));)
        strings_add(names, entry->d_name);
    closedir(listing);
    strings_sort(names);
}

static size_t first_from(const struct strings *names, const char *prefix)
{
    size_t low = 0, high = names->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(names->items[middle], prefix) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void add_listed(struct earlier_files *files, const struct item *item, const struct strings *names)
{
    const struct numbered *pattern = &item->target.frames;
    const char *prefix = path_name(pattern->before);
    size_t skip = strlen(prefix), digits_after = strspn(pattern->after, DIGITS);
    for (size_t i = first_from(names, prefix); i < names->count && text_starts_with(names->items[i], prefix); i++) {
        const char *digits = names->items[i] + skip;
        size_t length = strspn(digits, DIGITS), number = 0;
        for (size_t j = 0; j + digits_after < length && number <= TIMELINE_MAX_FRAMES; j++)
            number = number * 10 + (size_t)(digits[j] - '0');
        if (length > digits_after && number < TIMELINE_MAX_FRAMES &&
            strncmp(digits + length - digits_after, pattern->after, strcspn(pattern->after, "./")) == 0)
            add_frame_files(files, item, names->items[i], number);
    }
}

static void add_project_files(struct earlier_files *files, const struct item *item, const char *root,
                              enum channel channel)
{
    struct arena arena = {0};
    struct strings names = {0};
    const char *folder = path_join(&arena, root, dataset_channel_folder(channel));
    bool drawn = is_project(item) && item->destination->encoding.kinds[channel];
    list_folder(folder, &names);
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        size_t number = strtoul(name, NULL, 10);
        if (number >= TIMELINE_MAX_FRAMES || !codec_for_path(name) ||
            !text_equal(name, text_format(&arena, "%04zu%s", number, path_extension(name))))
            continue;
        bool wanted = drawn && number < item->timeline.count &&
                      text_equal(name, path_name(item_view_name(item, number, channel, &arena)));
        add(files, path_join(&arena, folder, name),
            (struct earlier_file){.in_subfolder = true, .number = number, .channel = channel, .wanted = wanted});
    }
    strings_finish(&names);
    arena_finish(&arena);
}

static const char *folder_of(const struct item *item, struct arena *arena)
{
    const char *before = item->target.frames.before;
    return arena_strndup(arena, before, (size_t)(path_name(before) - before));
}

static void destroy_listing(void *names)
{
    strings_finish(names);
    free(names);
}

static void gather(struct earlier_files *files, const struct item *item, struct map *listings)
{
    struct arena arena = {0};
    const char *folder = folder_of(item, &arena);
    /* Only a pattern lets several items share a folder. */
    void *own = NULL, **listing = item->destination->is_folder ? &own : map_slot(listings, folder, strlen(folder));
    if (!*listing)
        list_folder(folder, *listing = memory_zeroed(1, sizeof(struct strings)));
    const char *first = numbered_name(&arena, &item->target.frames, 0);
    if (text_equal(path_without_extension(&arena, first + strlen(folder)), "0000")) { /* as a camera file names it */
        add_camera_files(files, item, folder, &arena);
        for (enum channel channel = 0; channel < CHANNEL_COUNT; channel++)
            add_project_files(files, item, folder, channel);
    }
    add_listed(files, item, *listing);
    if (own)
        destroy_listing(own);
    arena_finish(&arena);
}

bool earlier_find(struct earlier_files *files, const struct item *item, struct map *listings, struct warnings *warnings,
                  struct error *err)
{
    gather(files, item, listings);
    bool overwrite = item->destination->options->overwrite, told = false;
    for (struct earlier_file *file = files->items; file < files->items + files->count; file++) {
        if (file->wanted && !replace_check(file->path, overwrite, err))
            return false;
        if (is_in_the_way(file, item) && !overwrite) {
            error_at(err, IN_FILE(file->path),
                     "glshot did not write this file, and loaders would prefer it to the new cameras");
            return error_hint(err, "write somewhere else, move the file away, or give --overwrite to delete it");
        }
        file->standing = judge(file, item);
        if (told || file->cameras || file->in_subfolder != is_project(item) || file->number != item->timeline.count ||
            maker_of(file->path) == MAKER_EXPORT || !file_exists(file->path))
            continue;
        told = true;
        warnings_note(warnings, WARNING_LEFTOVER, IN_FILE(file->path),
                      "move it away before the frames are joined or used",
                      "this is named like one more frame, but is not from an earlier run, so it is kept");
    }
    return true;
}

static bool is_drawn_now(const struct earlier_file *file, const struct item *item)
{
    return file->wanted && (file->cameras || (file->number >= item->first && file->number - item->first < item->count));
}

/* A project's folder goes with its last file, since Gaussian splatting tells formats apart by `sparse`. But not one
 * that this run or its other shards may have begun a file in. */
static bool remove_file(const struct earlier_file *file, const struct item *item, struct arena *arena,
                        struct error *err)
{
    bool used = file->cameras ? dataset_file_belongs(file->cameras, item)
                              : is_project(item) && item->destination->encoding.kinds[file->channel];
    const char *root = file->in_subfolder && !used ? folder_of(item, arena) : path_folder(arena, file->path);
    const char *name = file->path + strlen(root);
    return output_remove(root, name + strspn(name, "/"), err);
}

static bool remove_stale(const struct earlier_files *files, const struct item *item, size_t *lost, struct arena *arena,
                         struct error *err)
{
    bool other_run = false;
    for (size_t i = 0; i < files->count; i++)
        other_run |= files->items[i].standing == STALE_CAMERAS || files->items[i].standing == STALE_FRAME;
    for (enum standing standing = 0; standing < KEPT; standing++) {
        for (const struct earlier_file *file = files->items; file < files->items + files->count; file++) {
            bool may_be_a_shards = standing == UNMARKED && !other_run && file->wanted && !is_drawn_now(file, item);
            if (file->standing != standing || may_be_a_shards)
                continue;
            if (!remove_file(file, item, arena, err))
                return false;
            *lost += !is_drawn_now(file, item);
        }
    }
    return true;
}

bool earlier_clear(struct earlier_files *files, const struct item *item, struct warnings *warnings, struct error *err)
{
    if (!files->count)
        return true;
    /* Another shard may have been here since, and written its own frames. */
    struct arena arena = {0};
    int lock = output_lock_folder(path_join(&arena, folder_of(item, &arena), "."), LOCK_EX);
    for (struct earlier_file *file = files->items; file < files->items + files->count; file++)
        file->standing = file->standing == KEPT ? KEPT : judge(file, item);
    size_t lost = 0;
    bool ok = remove_stale(files, item, &lost, &arena, err);
    close(lock);
    if (lost)
        warnings_note(warnings, WARNING_LEFTOVER, IN_FILE(item->target.path),
                      "to keep two runs, give each a folder of its own",
                      "deleted %zu file%s of an earlier, different run, which would have been mixed with this one",
                      lost, text_plural(lost));
    arena_finish(&arena);
    earlier_finish(files);
    return ok;
}

static bool check_frame(const struct item *item, size_t number, struct error *err)
{
    struct arena arena = {0};
    bool ok = true, wanted = number < item->timeline.count;
    for (enum channel channel = 0; ok && channel < CHANNEL_COUNT; channel++) {
        if (!item->destination->encoding.kinds[channel])
            continue;
        struct earlier_file file = {arena_strdup(&arena, item_file(item, number, channel, &arena)),
                                    .in_subfolder = is_project(item), .number = number, .channel = channel,
                                    .wanted = wanted};
        if ((wanted ? judge_frame(&file, item, &arena) : judge(&file, item)) != STALE_FRAME)
            continue;
        error_at(err, IN_FILE(file.path), "a different run wrote this frame meanwhile, so the folder mixes the two");
        ok = error_hint(err, "give each run a folder of its own, or run this one again once the other has ended");
    }
    arena_finish(&arena);
    return ok;
}

bool earlier_check_unmixed(const struct item *item, struct error *err)
{
    bool ok = check_frame(item, item->timeline.count, err);
    for (size_t i = 0; ok && i < item->count; i++)
        ok = check_frame(item, item->first + i, err);
    return ok;
}

void earlier_finish(struct earlier_files *files)
{
    for (size_t i = 0; i < files->count; i++)
        free(files->items[i].path);
    free(files->items);
    *files = (struct earlier_files){0};
}

void earlier_finish_listings(struct map *listings)
{
    map_finish(listings, destroy_listing);
}

#include "app/export/write/earlier.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "app/export/write/cameras.h"
#include "app/export/write/replace.h"
#include "app/files/access.h"
#include "base/files/path.h"
#include "image/maker.h"

#define DIGITS "0123456789"
#define NOT_NUMBERED "none"

/* In the order of deleting. Those that tell of another run go last, so a run that is killed meanwhile leaves that
 * known. */
enum standing { UNMARKED, STALE_CAMERAS, STALE_FRAME, KEPT };

struct earlier_file {
    char *path;
    bool is_cameras;
    size_t number; /* of the frame, or among the camera files */
    enum channel channel;
    bool wanted; /* the whole run has a file of this name */
    enum standing standing;
};

/* Machines differ in the last digits of a sine, and their shards must agree. */
static struct digest add_camera(struct digest digest, const struct sized_camera *camera)
{
    enum { ROTATION_BITS = 20, POSITION_BITS = 30 };
    const struct pinhole *lens = &camera->pinhole;
    int exponent;
    frexpf((float)hypot(hypot(lens->to_world[0][3], lens->to_world[1][3]), lens->to_world[2][3]), &exponent);
    for (int y = 0; y < 3; y++) {
        for (int x = 0; x < 4; x++) {
            double steps = rint(ldexp(lens->to_world[y][x], x < 3 ? ROTATION_BITS : POSITION_BITS - exponent)) + 0.0;
            digest = digest_add(digest, &steps, sizeof steps);
        }
    }
    const float numbers[] = {
        (float)lens->fl_x,         (float)lens->fl_y,          (float)lens->cx,    (float)lens->cy,
        (float)camera->size.width, (float)camera->size.height, lens->orthographic, (float)exponent};
    return digest_add(digest, numbers, sizeof numbers);
}

static struct digest digest_view(const struct motion *motion, const struct take *take, size_t frame,
                                 struct arena *arena)
{
    struct digest digest = digest_of(&take->subject, sizeof take->subject);
    struct view view = {0};
    if (motion->kind == MOTION_VIEWS) {
        struct sized_camera camera = timeline_camera(&take->timeline, motion, frame);
        digest = digest_add(add_camera(digest, &camera), &motion->views.normalize, sizeof motion->views.normalize);
    } else {
        timeline_seek(&take->timeline, motion, frame, &view);
    }
    vary_apply(&motion->vary, frame, take->timeline.count, &view, arena);
    struct buffer flags = {0};
    view_describe(&view, &flags);
    return digest_add_text(digest, arena_adopt(arena, buffer_take(&flags)));
}

/* "NUMBER VIEW VALUES". The last is for how this channel's values are stored. */
const char *sequence_note(const struct destination *destination, const struct take *take, size_t frame,
                          enum channel channel, struct arena *arena)
{
    if (destination->options->motion.kind == MOTION_STILL)
        return NOT_NUMBERED;
    const struct encoding *encoding = &destination->encoding;
    const double values[] = {channel, encoding->wide, encoding->quality,
                             channel == CHANNEL_DEPTH ? take->depth_scale : 0};
    return text_format(arena, "%zu %016llx %08x", frame,
                       (unsigned long long)digest_view(&destination->options->motion, take, frame, arena).crc,
                       (unsigned)digest_of(values, sizeof values).crc);
}

static enum standing judge_frame(const struct earlier_file *file, const struct destination *destination,
                                 const struct take *take, struct arena *arena)
{
    const char *found = maker_note(arena, file->path, NOTE_FRAME);
    if (!found) /* an NPY file with no notes at all may be this run's */
        return maker_note(arena, file->path, NOTE_INPUTS) ? STALE_FRAME : UNMARKED;
    /* A still, or frame 0 of `a1` under the name that frame 10 of `a` would have, is no part of this sequence. */
    if (!file->wanted && !text_starts_with(found, text_format(arena, "%zu ", file->number)))
        return KEPT;
    if (file->number >= take->timeline.count)
        return STALE_FRAME;
    /* Another channel or kind of the very same frame still fits. */
    const char *own = sequence_note(destination, take, file->number, file->channel, arena);
    return strncmp(found, own, file->wanted ? SIZE_MAX : (size_t)(strrchr(own, ' ') - own)) == 0 ? KEPT : STALE_FRAME;
}

static enum standing judge_cameras(const struct earlier_file *file, const struct destination *destination,
                                   const struct take *take)
{
    struct buffer text = {0};
    if (file->wanted)
        camera_file_write(destination, take, file->number, &text);
    bool same = file->wanted && file_holds(file->path, text.data, text.size);
    buffer_finish(&text);
    return same || !camera_file_is_own(file->path) ? KEPT : STALE_CAMERAS;
}

static enum standing judge(const struct earlier_file *file, const struct destination *destination,
                           const struct take *take)
{
    if (access_is_input(file->path) || access_is_output(file->path))
        return KEPT;
    if (file->is_cameras)
        return judge_cameras(file, destination, take);
    struct arena arena = {0};
    enum standing standing = maker_of(file->path) == MAKER_EXPORT ? judge_frame(file, destination, take, &arena) : KEPT;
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

static void add_camera_files(struct earlier_files *files, const struct destination *destination, const char *folder)
{
    const struct export_options *options = destination->options;
    struct arena arena = {0};
    for (enum camera_format format = 0; format < CAMERAS_COUNT; format++) {
        bool wanted = options->motion.kind == MOTION_VIEWS && format == options->camera_format;
        for (size_t i = 0; camera_file_names(format)[i]; i++)
            add(files, path_join(&arena, folder, camera_file_names(format)[i]),
                (struct earlier_file){.is_cameras = true, .number = i, .wanted = wanted});
    }
    arena_finish(&arena);
}

/* `name` is an entry of the folder in which the frames are numbered, and has this number in the right place. */
static void add_frame_files(struct earlier_files *files, const struct destination *destination, const struct take *take,
                            const char *name, size_t number)
{
    struct arena arena = {0};
    const struct pattern *pattern = &take->target.frames;
    const char *colour = pattern_name(&arena, pattern, number), *stem = path_without_extension(&arena, colour);
    const struct codec *kind = codec_for_path(name);
    bool numbers_folders = strchr(pattern->after, '/');
    for (enum channel channel = 0; channel < CHANNEL_COUNT; channel++) {
        const char *own = destination->encoding.kinds[channel]
                              ? destination_file(destination, &take->target, number, channel, &arena)
                              : "";
        const char *any = text_format(&arena, "%s%s%s%s", stem, channel ? "." : "",
                                      channel ? channel_names[channel] : "", path_extension(name));
        const char *path = numbers_folders ? own : kind && text_equal(path_name(any), name) ? any : "";
        add(files, path,
            (struct earlier_file){.number = number,
                                  .channel = channel,
                                  .wanted = number < take->timeline.count && text_equal(path, own)});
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

static void add_listed(struct earlier_files *files, const struct destination *destination, const struct take *take,
                       const struct strings *names)
{
    const struct pattern *pattern = &take->target.frames;
    const char *prefix = path_name(pattern->before);
    size_t skip = strlen(prefix), digits_after = strspn(pattern->after, DIGITS);
    for (size_t i = first_from(names, prefix); i < names->count && text_starts_with(names->items[i], prefix); i++) {
        const char *digits = names->items[i] + skip;
        size_t length = strspn(digits, DIGITS), number = 0;
        for (size_t j = 0; j + digits_after < length && number <= TIMELINE_MAX_FRAMES; j++)
            number = number * 10 + (size_t)(digits[j] - '0');
        if (length > digits_after && number < TIMELINE_MAX_FRAMES &&
            strncmp(digits + length - digits_after, pattern->after, strcspn(pattern->after, "./")) == 0)
            add_frame_files(files, destination, take, names->items[i], number);
    }
}

static const char *folder_of(const struct take *take, struct arena *arena)
{
    const char *before = take->target.frames.before;
    return arena_strndup(arena, before, (size_t)(path_name(before) - before));
}

static void destroy_listing(void *names)
{
    strings_finish(names);
    free(names);
}

static void gather(struct earlier_files *files, const struct destination *destination, const struct take *take,
                   struct map *listings)
{
    struct arena arena = {0};
    const char *folder = folder_of(take, &arena);
    /* Only a pattern lets several takes share a folder. */
    void *own = NULL, **listing = destination->is_folder ? &own : map_slot(listings, folder, strlen(folder));
    if (!*listing)
        list_folder(folder, *listing = memory_zeroed(1, sizeof(struct strings)));
    const char *first = pattern_name(&arena, &take->target.frames, 0);
    if (text_equal(path_without_extension(&arena, first + strlen(folder)), "0000")) /* as a camera file names it */
        add_camera_files(files, destination, folder);
    add_listed(files, destination, take, *listing);
    if (own)
        destroy_listing(own);
    arena_finish(&arena);
}

bool sequence_find_earlier(struct earlier_files *files, const struct destination *destination, const struct take *take,
                           struct map *listings, struct warnings *warnings, struct error *err)
{
    gather(files, destination, take, listings);
    bool overwrite = destination->options->overwrite, told = false;
    for (struct earlier_file *file = files->items; file < files->items + files->count; file++) {
        if (file->wanted && !replace_check(file->path, overwrite, err))
            return false;
        file->standing = judge(file, destination, take);
        if (told || file->is_cameras || file->number != take->timeline.count || maker_of(file->path) == MAKER_EXPORT ||
            !file_exists(file->path))
            continue;
        told = true;
        warnings_note(warnings, WARNING_LEFTOVER, IN_FILE(file->path),
                      "move it away before the frames are joined or used",
                      "this is named like one more frame, but is not from an earlier run, so it is kept");
    }
    return true;
}

static bool is_drawn_now(const struct earlier_file *file, const struct take *take)
{
    return file->wanted &&
           (file->is_cameras || (file->number >= take->first && file->number - take->first < take->count));
}

static bool remove_stale(const struct earlier_files *files, const struct take *take, size_t *lost, struct error *err)
{
    bool other_run = false;
    for (size_t i = 0; i < files->count; i++)
        other_run |= files->items[i].standing == STALE_CAMERAS || files->items[i].standing == STALE_FRAME;
    for (enum standing standing = 0; standing < KEPT; standing++) {
        for (const struct earlier_file *file = files->items; file < files->items + files->count; file++) {
            bool may_be_a_shards = standing == UNMARKED && !other_run && file->wanted && !is_drawn_now(file, take);
            if (file->standing != standing || may_be_a_shards)
                continue;
            struct arena arena = {0};
            bool ok = output_remove(path_folder(&arena, file->path), path_name(file->path), err);
            arena_finish(&arena);
            if (!ok)
                return false;
            *lost += !is_drawn_now(file, take);
        }
    }
    return true;
}

bool sequence_clear(struct earlier_files *files, const struct destination *destination, const struct take *take,
                    struct warnings *warnings, struct error *err)
{
    if (!files->count)
        return true;
    /* Another shard may have been here since, and written its own frames. */
    struct arena arena = {0};
    int lock = open(path_join(&arena, folder_of(take, &arena), "."), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock >= 0)
        flock(lock, LOCK_EX);
    for (struct earlier_file *file = files->items; file < files->items + files->count; file++)
        file->standing = file->standing == KEPT ? KEPT : judge(file, destination, take);
    size_t lost = 0;
    bool ok = remove_stale(files, take, &lost, err);
    if (lock >= 0)
        close(lock);
    if (lost)
        warnings_note(warnings, WARNING_LEFTOVER, IN_FILE(take->target.path),
                      "to keep two runs, give each a folder of its own",
                      "deleted %zu file%s of an earlier, different run, which would have been mixed with this one",
                      lost, text_plural(lost));
    arena_finish(&arena);
    sequence_forget(files);
    return ok;
}

void sequence_forget(struct earlier_files *files)
{
    for (size_t i = 0; i < files->count; i++)
        free(files->items[i].path);
    free(files->items);
    *files = (struct earlier_files){0};
}

void sequence_finish_listings(struct map *listings)
{
    map_finish(listings, destroy_listing);
}

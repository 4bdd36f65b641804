#include "app/files/watch.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "app/process/interrupt.h"
#include "base/files/path.h"

enum { SECOND = 1000000000, MILLISECOND = SECOND / 1000, SHORTEST_PAUSE = 50 * MILLISECOND };

struct watched {
    char *path;
    size_t round;        /* the last that it was added in */
    struct digest stamp; /* as it was first seen in that round, or last polled */
    struct digest contents, stamp_of_contents;
};

static int64_t nanoseconds(struct timespec time)
{
    return (int64_t)time.tv_sec * SECOND + time.tv_nsec;
}

static int64_t read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return nanoseconds(now);
}

static void pause_for(int64_t time)
{
    nanosleep(&(struct timespec){time / SECOND, time % SECOND}, NULL);
}

/* The kernel stamps files by a coarse clock. Once that has passed the start, a stamp tells before from after. */
void watch_begin(struct watch *watch)
{
    enum { LONGEST_TICK = 20 }; /* milliseconds */
    interrupt_catch();
    clock_gettime(CLOCK_REALTIME, &watch->start);
    for (int i = 0; i < LONGEST_TICK && read_clock(CLOCK_REALTIME_COARSE) <= nanoseconds(watch->start); i++)
        pause_for(MILLISECOND);
    watch->round++;
    watch->changed = false;
    watch->files.count = 0;
}

/* A pipe or a terminal counts as missing, since using it changes its stamp. `changed` gets its ctime. */
static struct digest stamp_of(const char *path, int64_t *changed)
{
    struct stat status;
    if (stat(path, &status) != 0 || !(S_ISREG(status.st_mode) || S_ISDIR(status.st_mode)))
        status = (struct stat){0};
    *changed = nanoseconds(status.st_ctim);
    const int64_t facts[] = {*changed, (int64_t)status.st_ino, status.st_size};
    return digest_of(facts, sizeof facts);
}

static struct watched *enter(struct watch *watch, const char *path, struct digest stamp)
{
    void **slot = map_slot(&watch->known, path, strlen(path));
    struct watched *file = *slot = *slot ? *slot : memory_zeroed(1, sizeof *file);
    if (file->round == watch->round)
        return file;
    file->path = file->path ? file->path : memory_strdup(path);
    file->round = watch->round;
    file->stamp = stamp;
    return POINTER_PUSH(watch->files.items, watch->files.count) = file;
}

/* A time that is yet to come is a file server's, whose clock says nothing of the round. */
static struct watched *add(struct watch *watch, const char *path, bool *settled)
{
    int64_t changed;
    struct digest stamp = stamp_of(path, &changed);
    struct watched *file = enter(watch, path, stamp);
    *settled = digest_equal(stamp, file->stamp) &&
               (changed <= nanoseconds(watch->start) || changed > read_clock(CLOCK_REALTIME));
    watch->changed |= !*settled;
    return file;
}

void watch_add(struct watch *watch, const char *path)
{
    add(watch, path, &(bool){0});
}

void watch_add_folder(struct watch *watch, const char *path, int levels, const char *extensions)
{
    watch_add(watch, path);
    FTS *walk = fts_open((char *[]){(char *)path, NULL}, FTS_LOGICAL | FTS_NOCHDIR, NULL);
    if (!walk)
        return;
    for (FTSENT *entry; (entry = fts_read(walk));) {
        if ((entry->fts_level > 0 && entry->fts_name[0] == '.') ||
            (entry->fts_info == FTS_D && entry->fts_level >= levels))
            fts_set(walk, entry, FTS_SKIP);
        else if (entry->fts_info == FTS_D || entry->fts_info == FTS_DNR ||
                 path_has_extension(entry->fts_name, extensions))
            watch_add(watch, entry->fts_path);
    }
    fts_close(walk);
}

/* A block at a time, since a film may be larger than the memory. */
static struct digest read_contents(const char *path)
{
    char block[1 << 16];
    struct stat status;
    errno = 0;
    int fd = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    struct digest digest = digest_of((int[]){fd < 0, errno}, 2 * sizeof(int));
    if (fd < 0)
        return digest;
    for (ssize_t size; !interrupt_pending() && (size = read(fd, block, sizeof block)) > 0;)
        digest = digest_add(digest, block, (size_t)size);
    close(fd);
    return digest;
}

struct digest watch_contents(struct watch *watch, const char *path, bool *settled)
{
    bool is_settled;
    struct watched *file = add(watch, path, &is_settled);
    if (!is_settled || !digest_equal(file->stamp, file->stamp_of_contents))
        file->contents = read_contents(path);
    file->stamp_of_contents = is_settled ? file->stamp : (struct digest){0};
    *settled &= is_settled;
    return file->contents;
}

/* Returns whether any has changed since it was last looked at. */
static bool poll_files(struct watch *watch)
{
    bool any = false;
    for (size_t i = 0; i < watch->files.count; i++) {
        struct watched *file = watch->files.items[i];
        struct digest stamp = stamp_of(file->path, &(int64_t){0});
        any |= !digest_equal(stamp, file->stamp);
        file->stamp = stamp;
    }
    return any;
}

/* Many files are polled less often, so that waiting takes a small share of one core. */
void watch_wait(struct watch *watch)
{
    enum { IDLE_RATIO = 200, LONGEST_PAUSE = 2 * SECOND, MOST_RESTLESS_POLLS = 20 };
    for (int64_t pause = SHORTEST_PAUSE; !watch->changed && !interrupt_pending();) {
        pause_for(pause);
        int64_t before = read_clock(CLOCK_THREAD_CPUTIME_ID);
        watch->changed = poll_files(watch);
        double cost = (double)(read_clock(CLOCK_THREAD_CPUTIME_ID) - before);
        pause = (int64_t)fmin(fmax(cost * IDLE_RATIO, SHORTEST_PAUSE), LONGEST_PAUSE);
    }
    /* A file that never rests must not hold the others up. */
    for (int i = 0; i < MOST_RESTLESS_POLLS && !interrupt_pending(); i++) {
        pause_for(SHORTEST_PAUSE);
        if (!poll_files(watch))
            return;
    }
}

static void destroy_watched(void *file)
{
    free(((struct watched *)file)->path);
    free(file);
}

void watch_finish(struct watch *watch)
{
    free((void *)watch->files.items);
    map_finish(&watch->known, destroy_watched);
}

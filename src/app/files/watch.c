#include "app/files/watch.h"

#include <stdint.h>
#include <sys/stat.h>

#include "app/process/interrupt.h"

static const struct timespec interval = {.tv_nsec = 50000000};

struct timespec watch_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME_COARSE, &now);
    return now;
}

static int64_t nanoseconds(struct timespec time)
{
    return (int64_t)time.tv_sec * 1000000000 + time.tv_nsec;
}

/* A digest of the files' state. Sets *recent if one has changed since `start`. */
static uint64_t digest_state(const struct strings *paths, struct timespec start, bool *recent)
{
    uint64_t digest = 0;
    for (size_t i = 0; i < paths->count; i++) {
        struct stat status = {0};
        stat(paths->items[i], &status);
        /* A file's time may be finer than the clock of `start`, and so ahead of it. */
        struct timespec now;
        clock_gettime(CLOCK_REALTIME, &now);
        int64_t changed = nanoseconds(status.st_ctim);
        *recent |= changed >= nanoseconds(start) && changed <= nanoseconds(now);
        digest = (digest + (uint64_t)changed + status.st_ino + (uint64_t)status.st_size) * 1000003;
    }
    return digest;
}

void watch_wait(const struct strings *paths, struct timespec start)
{
    bool changed = false, ignored = false;
    for (uint64_t before = digest_state(paths, start, &changed); !interrupt_pending();) {
        nanosleep(&interval, NULL);
        uint64_t after = digest_state(paths, start, &ignored);
        if (changed && after == before)
            return;
        changed |= after != before;
        before = after;
    }
}

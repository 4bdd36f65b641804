#include "app/files/pipes.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/map.h"

/* For each shared pipe's path, the descriptor of a file in memory that takes a copy of it. */
static struct map pipe_copies;

void pipes_share(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISFIFO(status.st_mode) || map_get(&pipe_copies, path, strlen(path)))
        return;
    int *copy = memory_zeroed(1, sizeof *copy);
    *copy = memfd_create("glshot-pipe", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    *map_slot(&pipe_copies, path, strlen(path)) = copy;
}

/* The first to come reads the pipe, within its own limit and time-out, and seals the copy. */
static bool read_shared_pipe(int copy, const char *path, size_t limit, struct buffer *out, struct error *err)
{
    struct flock lock = {.l_type = F_WRLCK};
    if (fcntl(copy, F_SETLKW, &lock) != 0)
        return file_unreadable(path, errno, err);
    bool ok;
    if (fcntl(copy, F_GET_SEALS) & F_SEAL_WRITE) {
        lseek(copy, 0, SEEK_SET);
        ok = file_read_open(copy, path, limit, out, err);
    } else {
        ok = file_read(path, limit, out, err);
        if (pwrite(copy, buffer_text(out), out->size, 0) == (ssize_t)out->size)
            fcntl(copy, F_ADD_SEALS, F_SEAL_WRITE);
    }
    lock.l_type = F_UNLCK;
    fcntl(copy, F_SETLK, &lock);
    return ok;
}

bool pipes_read(const char *path, size_t limit, struct buffer *out, struct error *err)
{
    const int *copy = map_get(&pipe_copies, path, strlen(path));
    return copy ? read_shared_pipe(*copy, path, limit, out, err) : file_read(path, limit, out, err);
}

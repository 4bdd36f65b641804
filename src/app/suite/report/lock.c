#include "app/suite/report/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

int report_lock(const char *folder, enum lock_kind kind)
{
    int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    while (fd >= 0 && flock(fd, kind == LOCK_SHARED ? LOCK_SH : LOCK_EX) != 0 && errno == EINTR)
        continue;
    return fd;
}

void report_unlock(int lock)
{
    if (lock >= 0)
        close(lock);
}

static bool is_locked(int fd, off_t start, off_t length)
{
    struct flock range = {.l_type = F_WRLCK, .l_start = start, .l_len = length};
    return fcntl(fd, F_OFD_GETLK, &range) == 0 && range.l_type != F_UNLCK;
}

/* Each run holds a shared lock on the one byte of the folder that its digest picks. That leaves no file behind. */
bool report_announce(const char *folder, uint64_t golden)
{
    off_t own = (off_t)(golden >> 2) + 1;
    int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (is_locked(fd, 0, own) || is_locked(fd, own + 1, 0)) {
        close(fd);
        return true;
    }
    fcntl(fd, F_OFD_SETLK, &(struct flock){.l_type = F_RDLCK, .l_start = own, .l_len = 1});
    return false;
}

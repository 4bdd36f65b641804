#include "base/system/module.h"

#include <errno.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* The loader takes only a path, so the module gets a file in memory, which stays open. Returns a value of errno. */
static int unpack(struct module *module)
{
    size_t size = (uintptr_t)module->end - (uintptr_t)module->start;
    int fd = memfd_create("glshot-module", MFD_CLOEXEC);
    ssize_t written = fd < 0 ? -1 : write(fd, module->start, size);
    int failure = written < 0 ? errno : (size_t)written < size ? EFBIG : 0;
    if (!failure)
        snprintf(module->path, sizeof module->path, "/proc/self/fd/%d", fd);
    else if (fd >= 0)
        close(fd);
    return failure;
}

bool module_open(struct module *module, struct library library, struct error *err)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    int failure = *module->path ? 0 : unpack(module);
    pthread_mutex_unlock(&lock);
    if (failure)
        return error_machine(err, "cannot unpack the code that reads %s: %s", library.purpose, strerror(failure));
    library.file = module->path;
    return library_open(&library, err);
}

#include "base/system/library.h"

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

#include "base/memory.h"

static bool fill_pointers(const struct library *library)
{
    void *first;
    memcpy(&first, library->pointers, sizeof first);
    void *handle = first ? NULL : dlopen(library->file, RTLD_LAZY | RTLD_LOCAL);
    if (!handle)
        return first != NULL;
    size_t count = 0;
    while (library->names[count])
        count++;
    /* Backwards, since the first pointer says that all are there. */
    while (count-- > 0) {
        void *function = dlsym(handle, library->names[count]);
        if (!function)
            return false;
        memcpy((char *)library->pointers + count * sizeof function, &function, sizeof function);
    }
    return true;
}

bool library_load(const struct library *library)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    bool ok = fill_pointers(library);
    pthread_mutex_unlock(&lock);
    return ok;
}

bool library_open(const struct library *library, struct error *err)
{
    if (library_load(library))
        return true;
    if (memory_is_short())
        return error_machine(err, ERROR_OUT_OF_MEMORY " while loading a library: %s", dlerror());
    error_machine(err, "%s need a library that cannot be loaded: %s", library->purpose, dlerror());
    return error_hint(err, "install it; on Debian or Ubuntu: apt install %s", library->package);
}

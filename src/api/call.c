#include "api/call.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define UNLOCKED PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP

static struct {
    pthread_rwlock_t lock;
    _Atomic pid_t suspended_in;
} calls = {UNLOCKED};

const char *glshot_version(void)
{
    return GLSHOT_VERSION;
}

locale_t call_use_defaults(void)
{
    fesetenv(FE_DFL_ENV);
    return uselocale(newlocale(LC_ALL_MASK, "C", NULL)); /* which glibc does not allocate */
}

void call_begin(struct call *call)
{
    *call =
        (struct call){.holds_forks = pthread_rwlock_rdlock(&calls.lock) == 0}; /* it fails in the thread that forks */
    fegetenv(&call->rounding);
    call->locale = call_use_defaults();
}

struct owned_error {
    struct glshot_error error;
    struct arena arena;
};

char *call_describe(const struct error *err, struct arena *arena)
{
    struct buffer text = {0};
    error_describe(err, &text);
    return arena_adopt(arena, buffer_take(&text));
}

static struct glshot_error *publish(const struct error *err)
{
    struct owned_error *made = memory_zeroed(1, sizeof *made);
    enum glshot_error_kind kind = err->kind == ERROR_MACHINE    ? GLSHOT_ERROR_MACHINE
                                  : err->kind == ERROR_OMISSION ? GLSHOT_ERROR_INCOMPLETE
                                                                : GLSHOT_ERROR_INPUT;
    made->error =
        (struct glshot_error){kind, call_describe(err, &made->arena), arena_strdup(&made->arena, err->file), err->line};
    return &made->error;
}

void glshot_error_destroy(struct glshot_error *error)
{
    if (error)
        arena_finish(&((struct owned_error *)error)->arena);
    free(error);
}

bool call_end(struct call *call, bool ok, struct glshot_error **error)
{
    if (!ok && error && !*error)
        *error = publish(&call->err);
    arena_finish(&call->arena);
    freelocale(uselocale(call->locale));
    fesetenv(&call->rounding);
    if (call->holds_forks)
        pthread_rwlock_unlock(&calls.lock);
    return ok;
}

bool call_require(const void *argument, const char *name, struct error *err)
{
    return argument || error_at(err, NOWHERE, "`%s` is NULL", name);
}

bool call_read_struct(const void *given, void *out, size_t size, const char *name, struct error *err)
{
    enum { LARGEST = 4096 };
    if (!call_require(given, name, err))
        return false;
    size_t its = *(const size_t *)given;
    if (its <= sizeof its || its > LARGEST) {
        error_at(err, NOWHERE, "the `size` of `%s` is %zu", name, its);
        return error_hint(err, "zero the struct, and set `size` to its sizeof");
    }
    for (size_t i = size; i < its; i++) {
        if (((const char *)given)[i]) {
            error_at(err, NOWHERE, "`%s` has a member that glshot " GLSHOT_VERSION " does not know", name);
            return error_hint(err, "install the library that the program was compiled for");
        }
    }
    memset(out, 0, size);
    memcpy(out, given, its < size ? its : size);
    return true;
}

void call_suspend(void)
{
    if (pthread_rwlock_wrlock(&calls.lock) == 0)
        calls.suspended_in = getpid();
}

void call_resume(void)
{
    pid_t suspended_in = atomic_exchange(&calls.suspended_in, 0);
    if (suspended_in == getpid())
        pthread_rwlock_unlock(&calls.lock);
    else if (suspended_in) /* its holder and those that waited are the parent's threads */
        calls.lock = (pthread_rwlock_t)UNLOCKED;
}

#include "api/renderer.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>
#include <unistd.h>

#include "api/driver_options.h"
#include "api/settings.h"
#include "base/system/machine.h"

struct job {
    renderer_job *run; /* NULL ends the thread */
    void *user;
    struct error *err;
    bool ok;
};

struct glshot_renderer {
    struct gpu_choice choice;
    pthread_mutex_t lock; /* held by whoever has a job with it */
    char driver[2 * sizeof((struct gpu_info){0}).renderer + 2];

    /* While it runs. */
    bool running;
    LIST_ENTRY(glshot_renderer) link;
    pthread_t thread;
    sem_t given, done;
    struct job job;
};

/* Drivers belong to the process. */
static struct {
    pthread_mutex_t lock;
    LIST_HEAD(, glshot_renderer) running;
    _Atomic pid_t process; /* in which some are running; or 0 */
    atomic_bool lasting;   /* one of them cannot be ended */
} drivers = {PTHREAD_MUTEX_INITIALIZER};

static bool are_inherited(void)
{
    pid_t process = drivers.process;
    return process && process != getpid();
}

static void wait_for(sem_t *semaphore)
{
    while (sem_wait(semaphore) != 0 && errno == EINTR)
        continue;
}

static void unlist(struct glshot_renderer *renderer)
{
    pthread_mutex_lock(&drivers.lock);
    LIST_REMOVE(renderer, link);
    if (LIST_EMPTY(&drivers.running) && !drivers.lasting) {
        gpu_shut_down();
        drivers.process = 0;
    }
    pthread_mutex_unlock(&drivers.lock);
}

static void *serve(void *user)
{
    struct glshot_renderer *owner = user;
    struct job *job = &owner->job;
    struct error left_to_the_jobs; /* a traced picture needs no driver */
    locale_t locale = call_use_defaults();
    struct renderer *renderer =
        renderer_create(&(struct render_options){owner->choice, driver_options_may_get_gpu(owner->choice)});
    const struct gpu_info *gpu = renderer_gpu(renderer, &left_to_the_jobs);
    if (gpu && !*owner->driver)
        snprintf(owner->driver, sizeof owner->driver, "%s; %s", gpu->renderer, gpu->version);
    if (gpu && !(gpu->software && gpu->own_driver))
        drivers.lasting = true;
    for (wait_for(&owner->given); job->run; wait_for(&owner->given)) {
        job->ok = job->run(renderer, job->user, job->err);
        sem_post(&owner->done);
    }
    renderer_destroy(renderer);
    unlist(owner);
    freelocale(uselocale(locale));
    return NULL;
}

static bool start(struct glshot_renderer *renderer, struct error *err)
{
    pthread_mutex_lock(&drivers.lock);
    LIST_INSERT_HEAD(&drivers.running, renderer, link);
    drivers.process = getpid();
    pthread_mutex_unlock(&drivers.lock);
    int code = pthread_create(&renderer->thread, NULL, serve, renderer);
    renderer->running = code == 0;
    if (code)
        unlist(renderer);
    return !code || error_machine(err, "cannot start a thread: %s", strerror(code));
}

static void stop(struct glshot_renderer *renderer)
{
    renderer->job.run = NULL;
    sem_post(&renderer->given);
    pthread_join(renderer->thread, NULL);
    renderer->running = false;
}

bool renderer_run(struct glshot_renderer *renderer, renderer_job *job, void *user, struct error *err)
{
    if (!call_require(renderer, "renderer", err))
        return false;
    if (are_inherited()) {
        error_machine(err, "this process is a fork of one whose GL driver was running, so it cannot draw");
        return error_hint(err, drivers.lasting
                                   ? "start workers with `spawn`, or draw nothing before they are forked"
                                   : "call glshot_before_fork and glshot_after_fork, or draw nothing before the fork");
    }
    pthread_mutex_lock(&renderer->lock);
    bool ok = renderer->running || start(renderer, err);
    if (ok) {
        renderer->job = (struct job){job, user, err};
        sem_post(&renderer->given);
        wait_for(&renderer->done);
        ok = renderer->job.ok;
    }
    pthread_mutex_unlock(&renderer->lock);
    return ok;
}

struct glshot_renderer *glshot_renderer_create(const struct glshot_settings *settings, struct glshot_error **error)
{
    enum { MOST_THREADS = 1024 };
    static const struct field fields[] = {
        {"backend", field_choice, MEMBER(gpu_choice, backend), .choices = BACKEND_CHOICES},
        {"device", field_device, MEMBER(gpu_choice, device)},
        {"threads", field_whole, MEMBER(gpu_choice, threads), 0, MOST_THREADS},
        {0},
    };
    struct gpu_choice choice = {.device = GPU_DEVICE_AUTO, .threads = machine_cores(), driver_options_set};
    struct call call;
    call_begin(&call);
    bool ok = settings_read(settings, &(struct reader){&call.arena, &call.err}, "a renderer's settings",
                            (struct field_set[]){{fields, &choice}, {0}});
    if (!call_end(&call, ok, error))
        return NULL;
    choice.threads = choice.threads > 1 ? choice.threads : 0;
    struct glshot_renderer *renderer = memory_zeroed(1, sizeof *renderer);
    *renderer = (struct glshot_renderer){choice, PTHREAD_MUTEX_INITIALIZER};
    sem_init(&renderer->given, 0, 0);
    sem_init(&renderer->done, 0, 0);
    return renderer;
}

void glshot_renderer_destroy(struct glshot_renderer *renderer)
{
    if (!renderer || (renderer->running && are_inherited())) /* its thread is the parent's */
        return;
    struct call call;
    call_begin(&call);
    if (renderer->running)
        stop(renderer);
    free(renderer);
    call_end(&call, true, NULL);
}

static bool require_driver(struct renderer *renderer, void *user, struct error *err)
{
    (void)user;
    return renderer_gpu(renderer, err) != NULL;
}

const char *glshot_renderer_driver(struct glshot_renderer *renderer, struct glshot_error **error)
{
    struct call call;
    call_begin(&call);
    return call_end(&call, renderer_run(renderer, require_driver, NULL, &call.err), error) ? renderer->driver : NULL;
}

void glshot_before_fork(void)
{
    if (are_inherited())
        return;
    call_suspend();
    while (!drivers.lasting && !LIST_EMPTY(&drivers.running))
        stop(LIST_FIRST(&drivers.running));
}

void glshot_after_fork(void)
{
    call_resume();
}

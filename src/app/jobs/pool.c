#include "app/jobs/pool.h"

#include <math.h>
#include <poll.h>
#include <stdlib.h>

#include "app/jobs/worker.h"
#include "app/process/interrupt.h"
#include "base/memory.h"
#include "base/system/machine.h"

/* Of one worker. */
struct timer {
    bool busy, sends_parts;
    struct error notice; /* the last for this task; or of kind ERROR_NONE */
    double deadline;
};

struct pool {
    const struct runner_desc *desc;
    size_t size, usable;
    struct worker *workers;
    struct timer *timers;
    struct pollfd *polls;
    size_t turn;
    double returned; /* when the caller last got a result */
    struct error failed_start;
};

struct pool *pool_create(const struct runner_desc *desc)
{
    struct pool *pool = memory_zeroed(1, sizeof *pool);
    pool->desc = desc;
    pool->size = desc->options.jobs > 1 ? (size_t)desc->options.jobs : 1;
    size_t first = (size_t)desc->options.first_jobs;
    pool->usable = first > 0 && first < pool->size ? first : pool->size;
    pool->workers = memory_zeroed(pool->size, sizeof *pool->workers);
    pool->timers = memory_zeroed(pool->size, sizeof *pool->timers);
    pool->polls = memory_zeroed(pool->size, sizeof *pool->polls);
    interrupt_catch();
    return pool;
}

size_t pool_usable(const struct pool *pool)
{
    return pool->usable;
}

static double deadline_for(const struct pool *pool, size_t pictures)
{
    double timeout = pool->desc->options.timeout;
    return timeout > 0 ? machine_seconds() + timeout * (double)pictures : INFINITY;
}

void pool_assign(struct pool *pool, size_t worker, struct task task)
{
    pool->timers[worker] = (struct timer){.busy = true, .deadline = deadline_for(pool, 1)};
    if (pool->workers[worker].pid ||
        worker_start(&pool->workers[worker], pool->desc, pool->workers, pool->size, &pool->failed_start))
        worker_send(&pool->workers[worker], task);
    else
        pool->timers[worker].deadline = 0;
}

static void wait_for_workers(struct pool *pool)
{
    double now = machine_seconds(), wait = 3600;
    for (size_t i = 0; i < pool->size; i++) {
        const struct timer *timer = &pool->timers[i];
        pool->polls[i] =
            (struct pollfd){.fd = timer->busy && pool->workers[i].pid ? pool->workers[i].socket : -1, .events = POLLIN};
        if (timer->busy)
            wait = fmin(wait, fmax(timer->deadline - now, 0));
    }
    /* Held, so that a signal cannot slip in between the check and the wait. */
    sigset_t before;
    interrupt_hold(&before);
    struct timespec limit = {.tv_sec = (time_t)wait, .tv_nsec = (long)(fmod(wait, 1) * 1e9)};
    if (!interrupt_pending())
        ppoll(pool->polls, pool->size, &limit, &before);
    interrupt_release(&before);
}

static void take_notice(const struct pool *pool, struct timer *timer, const struct error *notice)
{
    timer->notice = *notice;
    if (pool->desc->options.notice)
        pool->desc->options.notice(&(struct warnings){&timer->notice, 1});
}

static void take_progress(const struct pool *pool, struct timer *timer)
{
    const struct runner_desc *desc = pool->desc;
    double under_way = 0;
    for (size_t i = 0; i < pool->size; i++)
        under_way += pool->workers[i].progress;
    if (desc->options.timeout_renews)
        timer->deadline = deadline_for(pool, 1);
    if (desc->progress)
        desc->progress(desc->user, under_way);
}

static void time_out(const struct pool *pool, struct worker *worker, const struct timer *timer, struct error *err)
{
    double progress = worker->progress;
    worker_reap(worker, SIGKILL);
    error_fill(err, ERROR_INPUT, NOWHERE, "timed out after %g s", pool->desc->options.timeout);
    if (timer->notice.kind)
        error_add_detail(err, "%s:%d: %s", timer->notice.file, timer->notice.line, timer->notice.message);
    if (progress > 0)
        error_fill_hint(err, "about %.0f%% was traced: raise --timeout, or lower the size or the paths for each pixel",
                        100 * progress);
    else
        error_fill_hint(err, "look for an endless loop in a shader, or raise --timeout");
}

/* Returns false if there is no result yet. */
static bool collect(struct pool *pool, size_t index, struct job_result *result)
{
    struct worker *worker = &pool->workers[index];
    struct timer *timer = &pool->timers[index];
    if (!worker->pid) {
        result->error = pool->failed_start;
    } else if (pool->polls[index].revents) {
        enum worker_message message = worker_receive(worker, result);
        if (message != WORKER_RESULT) {
            if (message == WORKER_NOTICE)
                take_notice(pool, timer, &result->error);
            else if (message == WORKER_RENEWAL)
                timer->deadline = deadline_for(pool, worker->pictures);
            else
                take_progress(pool, timer);
            job_result_finish(result);
            *result = (struct job_result){0};
            return false;
        }
        pool->usable = result->wants_all_jobs ? pool->size : pool->usable;
    } else {
        time_out(pool, worker, timer, &result->error);
    }
    timer->busy = timer->sends_parts = result->partial;
    return true;
}

bool pool_wait(struct pool *pool, size_t *worker, struct job_result *result)
{
    /* A worker with a part to send has had to wait for the caller, which is not its own time. */
    double away = machine_seconds() - pool->returned;
    for (size_t i = 0; i < pool->size; i++)
        pool->timers[i].deadline += pool->timers[i].sends_parts ? away : 0;
    while (!interrupt_pending()) {
        wait_for_workers(pool);
        double now = machine_seconds();
        /* In rotation, so that a quick worker cannot keep the others waiting. */
        for (size_t tried = 0; tried < pool->size && !interrupt_pending(); tried++) {
            size_t i = pool->turn++ % pool->size;
            if (pool->timers[i].busy && (pool->polls[i].revents || now >= pool->timers[i].deadline)) {
                bool sent_parts = pool->timers[i].sends_parts;
                if (!collect(pool, i, result))
                    continue;
                pool->timers[i].deadline += result->partial && !sent_parts && pool->returned ? away : 0;
                *worker = i;
                pool->returned = machine_seconds();
                return true;
            }
        }
    }
    return false;
}

void pool_destroy(struct pool *pool)
{
    for (size_t i = 0; i < pool->size; i++)
        if (pool->workers[i].pid)
            worker_dismiss(&pool->workers[i]);
    for (size_t i = 0; i < pool->size; i++)
        if (pool->workers[i].pid)
            worker_reap(&pool->workers[i], pool->timers[i].busy ? SIGTERM : 0);
    free(pool->workers);
    free(pool->timers);
    free(pool->polls);
    free(pool);
}

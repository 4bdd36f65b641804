#include "app/jobs/pool.h"

#include <assert.h>
#include <math.h>
#include <poll.h>
#include <stdint.h>
#include <stdlib.h>

#include "app/jobs/interrupt.h"
#include "app/jobs/worker.h"
#include "base/memory.h"
#include "base/system/machine.h"

/* What a worker is doing, or did last. */
struct duty {
    bool busy, has_group, sends_parts;
    size_t task, group;
    struct error notice; /* the last for this task; or of kind ERROR_NONE */
    double deadline;
};

struct slot {
    enum { SLOT_WAITING, SLOT_RUNNING, SLOT_DONE } state;
    struct pool_result result;
};

struct pool {
    struct pool_desc desc;
    size_t size, usable;
    struct worker *workers;
    struct duty *duties;
    struct pollfd *polls;
    size_t turn;
    double returned; /* when the caller last got a result */
    struct error failed_start;

    /* A ring of the tasks from `next`, the first not yet delivered. */
    struct slot *slots;
    size_t window, next, end;
};

struct pool *pool_create(const struct pool_desc *desc)
{
    struct pool *pool = memory_zeroed(1, sizeof *pool);
    pool->desc = *desc;
    pool->size = desc->options.jobs > 1 ? (size_t)desc->options.jobs : 1;
    size_t first = (size_t)desc->options.first_jobs;
    pool->usable = first > 0 && first < pool->size ? first : pool->size;
    pool->workers = memory_zeroed(pool->size, sizeof *pool->workers);
    pool->duties = memory_zeroed(pool->size, sizeof *pool->duties);
    pool->polls = memory_zeroed(pool->size, sizeof *pool->polls);
    interrupt_catch();
    return pool;
}

size_t pool_usable(const struct pool *pool)
{
    return pool->usable;
}

static struct slot *slot_of(struct pool *pool, size_t task)
{
    assert(pool->window > 0);
    return &pool->slots[task % pool->window];
}

static bool group_is_taken(const struct pool *pool, size_t group)
{
    for (size_t i = 0; i < pool->size; i++)
        if (pool->duties[i].has_group && pool->duties[i].group == group)
            return true;
    return false;
}

/* Best is the worker's own group, then one that nobody has, then any task. SIZE_MAX if none waits. */
static size_t choose_task(struct pool *pool, const struct duty *duty)
{
    size_t any = SIZE_MAX, untaken = SIZE_MAX;
    for (size_t task = pool->next; task < pool->end && task - pool->next < pool->window; task++) {
        if (slot_of(pool, task)->state != SLOT_WAITING)
            continue;
        if (!pool->desc.group)
            return task;
        size_t group = pool->desc.group(pool->desc.user, task);
        if (duty->has_group && duty->group == group)
            return task;
        if (untaken == SIZE_MAX && !group_is_taken(pool, group))
            untaken = task;
        any = any == SIZE_MAX ? task : any;
    }
    return untaken != SIZE_MAX ? untaken : any;
}

void pool_assign(struct pool *pool, size_t worker, size_t task)
{
    double timeout = pool->desc.options.timeout;
    struct duty *duty = &pool->duties[worker];
    *duty = (struct duty){
        .busy = true,
        .task = task,
        .has_group = pool->desc.group != NULL,
        .group = pool->desc.group ? pool->desc.group(pool->desc.user, task) : 0,
        .deadline = timeout > 0 ? machine_seconds() + timeout : INFINITY,
    };
    if (pool->workers[worker].pid ||
        worker_start(&pool->workers[worker], &pool->desc, pool->workers, pool->size, &pool->failed_start))
        worker_send(&pool->workers[worker], task);
    else
        duty->deadline = 0;
}

static void hand_out_tasks(struct pool *pool)
{
    for (size_t i = 0; i < pool->usable; i++) {
        size_t task = pool->duties[i].busy ? SIZE_MAX : choose_task(pool, &pool->duties[i]);
        if (task == SIZE_MAX)
            continue;
        slot_of(pool, task)->state = SLOT_RUNNING;
        pool_assign(pool, i, task);
    }
}

static void wait_for_workers(struct pool *pool)
{
    double now = machine_seconds(), wait = 3600;
    for (size_t i = 0; i < pool->size; i++) {
        const struct duty *duty = &pool->duties[i];
        pool->polls[i] =
            (struct pollfd){.fd = duty->busy && pool->workers[i].pid ? pool->workers[i].socket : -1, .events = POLLIN};
        if (duty->busy)
            wait = fmin(wait, fmax(duty->deadline - now, 0));
    }
    /* Held, so that a signal cannot slip in between the check and the wait. */
    sigset_t before;
    interrupt_hold(&before);
    struct timespec limit = {.tv_sec = (time_t)wait, .tv_nsec = (long)(fmod(wait, 1) * 1e9)};
    if (!interrupt_pending())
        ppoll(pool->polls, pool->size, &limit, &before);
    interrupt_release(&before);
}

/* Returns false if there is no result yet. */
static bool collect(struct pool *pool, size_t index, struct pool_result *result)
{
    struct worker *worker = &pool->workers[index];
    struct duty *duty = &pool->duties[index];
    if (!worker->pid) {
        result->error = pool->failed_start;
    } else if (pool->polls[index].revents) {
        if (!worker_receive(worker, result)) {
            duty->notice = result->error;
            worker_result_finish(result);
            *result = (struct pool_result){0};
            if (pool->desc.options.notice)
                pool->desc.options.notice(&(struct warnings){&duty->notice, 1});
            return false;
        }
        pool->usable = result->wants_all_jobs ? pool->size : pool->usable;
    } else {
        worker_reap(worker, SIGKILL);
        error_at(&result->error, NOWHERE, "timed out after %g s", pool->desc.options.timeout);
        if (duty->notice.kind)
            error_add_detail(&result->error, "%s:%d: %s", duty->notice.file, duty->notice.line, duty->notice.message);
        error_hint(&result->error, "look for an endless loop in a shader, or raise --timeout");
    }
    duty->busy = duty->sends_parts = result->partial;
    return true;
}

bool pool_wait(struct pool *pool, size_t *worker, struct pool_result *result)
{
    /* A worker with a part to send has had to wait for the caller, which is not its own time. */
    double away = machine_seconds() - pool->returned;
    for (size_t i = 0; i < pool->size; i++)
        pool->duties[i].deadline += pool->duties[i].sends_parts ? away : 0;
    while (!interrupt_pending()) {
        wait_for_workers(pool);
        double now = machine_seconds();
        /* In rotation, so that a quick worker cannot keep the others waiting. */
        for (size_t tried = 0; tried < pool->size && !interrupt_pending(); tried++) {
            size_t i = pool->turn++ % pool->size;
            if (pool->duties[i].busy && (pool->polls[i].revents || now >= pool->duties[i].deadline)) {
                bool sent_parts = pool->duties[i].sends_parts;
                if (!collect(pool, i, result))
                    continue;
                pool->duties[i].deadline += result->partial && !sent_parts && pool->returned ? away : 0;
                *worker = i;
                pool->returned = machine_seconds();
                return true;
            }
        }
    }
    return false;
}

static void collect_into_slot(struct pool *pool)
{
    size_t worker;
    struct pool_result result = {0};
    if (pool_wait(pool, &worker, &result))
        *slot_of(pool, pool->duties[worker].task) = (struct slot){SLOT_DONE, result};
}

static bool deliver_next(struct pool *pool, const struct pool_batch *batch)
{
    struct slot *slot = slot_of(pool, pool->next);
    bool go_on = batch->deliver(pool->desc.user, pool->next++, &slot->result);
    worker_result_finish(&slot->result);
    *slot = (struct slot){0};
    return go_on;
}

bool pool_run(struct pool *pool, const struct pool_batch *batch)
{
    pool->next = batch->first;
    pool->end = batch->first + batch->count;
    pool->window = pool->size * (batch->lead ? batch->lead : 1);
    pool->window = batch->count && batch->count < pool->window ? batch->count : pool->window;
    pool->slots = memory_zeroed(pool->window, sizeof *pool->slots);

    bool ok = true;
    while (ok && pool->next < pool->end) {
        /* Before delivering, so that workers draw while the parent writes. */
        hand_out_tasks(pool);
        if (slot_of(pool, pool->next)->state == SLOT_DONE)
            ok = deliver_next(pool, batch);
        else
            collect_into_slot(pool);
        ok = ok && !interrupt_pending();
    }
    for (size_t i = 0; i < pool->window; i++)
        worker_result_finish(&pool->slots[i].result);
    free(pool->slots);
    pool->slots = NULL;
    return ok;
}

void pool_destroy(struct pool *pool)
{
    if (!pool)
        return;
    for (size_t i = 0; i < pool->size; i++)
        if (pool->workers[i].pid)
            worker_dismiss(&pool->workers[i]);
    for (size_t i = 0; i < pool->size; i++)
        if (pool->workers[i].pid)
            worker_reap(&pool->workers[i], pool->duties[i].busy ? SIGTERM : 0);
    free(pool->workers);
    free(pool->duties);
    free(pool->polls);
    free(pool);
}

#include "app/jobs/runner.h"

#include <stdlib.h>

#include "app/jobs/pool.h"
#include "app/process/interrupt.h"
#include "base/memory.h"

/* For each worker: how far jobs may run ahead of the first that is not delivered, which is enough for each to have a
 * group to itself; and ordered subjobs, whose results are large, ahead of the first that is not received. */
enum { JOB_LEAD = 64, SUBJOB_LEAD = 2 };

/* An ordered subjob that has been handed out. */
struct pending {
    uint64_t subjob;
    struct job_result *result; /* NULL until it comes */
};

struct job {
    bool started;
    struct job_result *result; /* its own; NULL until it comes */
    uint64_t last;             /* of its subjobs to be handed out */
    size_t handed, received;   /* subjobs */
    struct pending *pending;   /* a ring, if they are ordered */
};

/* What a worker is doing, or did last. */
struct assignment {
    bool used, busy;
    struct task task;
    size_t group;
    struct pending *pending; /* optional */
};

struct runner {
    const struct runner_desc *desc;
    struct pool *pool;
    struct assignment *assignments;
    size_t workers, ring_size;
    struct job *jobs; /* a ring of `window` jobs from `next`, the first that is not delivered */
    size_t window, next, end;
};

static bool is_in_window(const struct runner *runner, size_t job)
{
    return job >= runner->next && job < runner->end && job - runner->next < runner->window;
}

static struct job *job_at(const struct runner *runner, size_t job)
{
    return &runner->jobs[job % runner->window];
}

static size_t group_of(const struct runner *runner, size_t job)
{
    return runner->desc->group ? runner->desc->group(runner->desc->user, job) : job;
}

static bool has_worker(const struct runner *runner, size_t group)
{
    for (size_t i = 0; i < runner->workers; i++)
        if (runner->assignments[i].used && runner->assignments[i].group == group)
            return true;
    return false;
}

/* Gives the job's next task, if it has one that is not handed out. */
static bool next_task(const struct runner *runner, size_t number, struct task *task)
{
    const struct runner_desc *desc = runner->desc;
    const struct job *job = job_at(runner, number);
    *task =
        (struct task){number, job->result && desc->subjobs ? desc->subjobs->next(desc->user, number, job->last) : 0};
    return !job->started || task->subjob;
}

static void assign(struct runner *runner, size_t worker, struct task task)
{
    struct job *job = job_at(runner, task.job);
    struct pending *pending = job->pending ? &job->pending[job->handed % runner->ring_size] : NULL;
    if (pending)
        pending->subjob = task.subjob;
    job->started = true;
    job->last = task.subjob;
    job->handed += task.subjob != 0;
    runner->assignments[worker] = (struct assignment){true, true, task, group_of(runner, task.job), pending};
    pool_assign(runner->pool, worker, task);
}

enum preference { OWN_GROUP, NEW_GROUP, ANY_GROUP };

/* Gives an idle worker the first task that suits. One whose own group has run too far ahead waits for it. */
static void offer_task(struct runner *runner, size_t worker, enum preference preference)
{
    const struct assignment *last = &runner->assignments[worker];
    struct task task;
    for (size_t number = runner->next; is_in_window(runner, number); number++) {
        size_t group = group_of(runner, number);
        bool own = last->used && last->group == group;
        if ((preference == OWN_GROUP && !own) || !next_task(runner, number, &task) ||
            (preference == NEW_GROUP && !own && has_worker(runner, group)))
            continue;
        const struct job *job = job_at(runner, number);
        bool may_run = !job->pending || job->handed - job->received < runner->ring_size;
        if (may_run)
            assign(runner, worker, task);
        if (may_run || own)
            return;
    }
}

static void hand_out(struct runner *runner)
{
    const struct runner_desc *desc = runner->desc;
    size_t usable = pool_usable(runner->pool);
    for (enum preference preference = OWN_GROUP; preference <= ANY_GROUP; preference++)
        for (size_t worker = 0; worker < usable; worker++)
            if (!runner->assignments[worker].busy)
                offer_task(runner, worker, preference);
    for (size_t worker = 0; desc->subjobs && desc->subjobs->preload && worker < usable; worker++) {
        size_t job = desc->first + worker % desc->count;
        if (!runner->assignments[worker].used && is_in_window(runner, job) && !job_at(runner, job)->result)
            assign(runner, worker, (struct task){job});
    }
}

static void destroy_result(struct job_result *result)
{
    if (result)
        job_result_finish(result);
    free(result);
}

static void receive(struct runner *runner, struct task task, struct job_result *result)
{
    job_at(runner, task.job)->received += task.subjob && !result->partial;
    runner->desc->subjobs->receive(runner->desc->user, task, result);
}

/* Returns whether the result is kept. */
static bool route_result(struct runner *runner, struct assignment *from, struct job_result *result)
{
    const struct subjobs_desc *subjobs = runner->desc->subjobs;
    struct job *job = job_at(runner, from->task.job);
    from->busy = result->partial;
    if (from->pending && !result->partial) {
        from->pending->result = result;
        return true;
    }
    if (from->task.subjob) {
        receive(runner, from->task, result);
        return false;
    }
    if (!is_in_window(runner, from->task.job) || job->result) /* another worker preloaded it, and was quicker */
        return false;
    job->result = result;
    if (subjobs) {
        job->pending = subjobs->ordered ? memory_zeroed(runner->ring_size, sizeof *job->pending) : NULL;
        receive(runner, from->task, result);
    }
    return true;
}

static void wait_for_result(struct runner *runner)
{
    size_t worker;
    struct job_result *result = memory_zeroed(1, sizeof *result);
    if (!pool_wait(runner->pool, &worker, result) || !route_result(runner, &runner->assignments[worker], result))
        destroy_result(result);
}

/* Passes on one ordered result of each job, if its turn has come. Returns whether there was any. */
static bool receive_pending(struct runner *runner)
{
    bool any = false;
    for (size_t number = runner->next; is_in_window(runner, number); number++) {
        struct job *job = job_at(runner, number);
        struct pending *pending = job->pending ? &job->pending[job->received % runner->ring_size] : NULL;
        if (!pending || !pending->result)
            continue;
        receive(runner, (struct task){number, pending->subjob}, pending->result);
        destroy_result(pending->result);
        pending->result = NULL;
        any = true;
    }
    return any;
}

static void job_finish(const struct runner *runner, struct job *job)
{
    for (size_t i = 0; job->pending && i < runner->ring_size; i++)
        destroy_result(job->pending[i].result);
    free(job->pending);
    destroy_result(job->result);
    *job = (struct job){0};
}

bool runner_run(const struct runner_desc *desc)
{
    struct runner runner = {desc, pool_create(desc), .next = desc->first, .end = desc->first + desc->count};
    runner.workers = desc->options.jobs > 1 ? (size_t)desc->options.jobs : 1;
    runner.assignments = memory_zeroed(runner.workers, sizeof *runner.assignments);
    runner.ring_size = runner.workers * SUBJOB_LEAD;
    runner.window = runner.workers * JOB_LEAD;
    runner.jobs = memory_zeroed(runner.window, sizeof *runner.jobs);

    while (!interrupt_pending() && runner.next < runner.end) {
        hand_out(&runner); /* first, so that workers draw while the parent writes */
        struct job *job = job_at(&runner, runner.next);
        if (job->result && job->received == job->handed && !next_task(&runner, runner.next, &(struct task){0})) {
            desc->deliver(desc->user, runner.next++, job->result);
            job_finish(&runner, job);
        } else if (!receive_pending(&runner)) {
            wait_for_result(&runner);
        }
    }
    pool_destroy(runner.pool);
    for (size_t i = 0; i < runner.window; i++)
        job_finish(&runner, &runner.jobs[i]);
    free(runner.jobs);
    free(runner.assignments);
    return !interrupt_pending();
}

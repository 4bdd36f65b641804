/* The work that the runner is given, and what comes back. */
#pragma once

#include <stdint.h>

#include "base/error.h"

/* What a task hands back. */
struct job_result {
    struct error error; /* of kind ERROR_NONE on success */
    struct warnings warnings;
    struct buffer info;  /* small: a struct with no pointers, or text */
    struct buffer data;  /* large: an image */
    bool partial;        /* the task goes on: see worker_send_part */
    bool wants_all_jobs; /* ends the pool's `first_jobs` */
};

static inline void job_result_finish(struct job_result *result)
{
    warnings_finish(&result->warnings);
    buffer_finish(&result->info);
    buffer_finish(&result->data);
}

struct pool_options {
    int jobs;                                        /* the most workers at once */
    double timeout;                                  /* seconds for one task; 0 for no limit */
    bool timeout_renews;                             /* it counts from the task's last progress */
    bool verbose;                                    /* let workers print */
    int first_jobs;                                  /* above 0, the most workers until a result wants all */
    void (*notice)(const struct warnings *warnings); /* optional: takes what worker_send_notice sends */
};

/* What a worker is given: a job's own work if `subjob` is 0, and otherwise that subjob. */
struct task {
    size_t job;
    uint64_t subjob;
};

/* For jobs whose result tells of more work, as a scene's does of its frames. The caller numbers a job's subjobs, above
 * 0. They are of its group, and it is delivered after them. */
struct subjobs_desc {
    /* In a worker, which may not be the one that ran the job. */
    void (*run)(void *user, struct task task, struct job_result *result);
    /* Gets each result as it comes: first the job's own, and then its subjobs', partial ones included. */
    void (*receive)(void *user, struct task task, const struct job_result *result);
    /* The subjob to run after `last`, which is 0 at first; 0 if there are no more. The same may be asked again. */
    uint64_t (*next)(void *user, size_t job, uint64_t last);
    bool ordered; /* a job's subjobs are received in the order that `next` gave */
    bool preload; /* spare workers run the jobs too, so as to be ready for their subjobs */
};

/* Jobs `first` to `first + count - 1`. */
struct runner_desc {
    struct pool_options options;
    size_t first, count;
    void *user;
    /* In a worker: does one job. What it keeps in *user is there for the worker's next task. */
    void (*run)(void *user, size_t job, struct job_result *result);
    /* Called in the order of the jobs. It may keep the result's buffers. */
    void (*deliver)(void *user, size_t job, struct job_result *result);
    /* Optional. In a worker, after its last task: frees `kept`. */
    void (*finish)(void *kept);
    void *kept;
    /* Optional. Jobs of one group are neighbours, and go to one worker where they can. By default each is its own. */
    size_t (*group)(void *user, size_t job);
    const struct subjobs_desc *subjobs; /* optional */
    /* Optional. Gets the sum of the shares that are done of the slow tasks under way. */
    void (*progress)(void *user, double under_way);
};

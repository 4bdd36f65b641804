/* The work that a pool is given, and what comes back. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

/* What a task hands back. */
struct pool_result {
    struct error error; /* of kind ERROR_NONE on success */
    struct warnings warnings;
    struct buffer info;  /* small: a struct, or JSON */
    struct buffer data;  /* large: an image */
    bool partial;        /* the task goes on: see worker_send_part */
    bool wants_all_jobs; /* ends the pool's `first_jobs` */
};

struct pool_options {
    int jobs;                                        /* the most workers at once */
    double timeout;                                  /* seconds for one task; 0 for no limit */
    bool verbose;                                    /* let workers print */
    int first_jobs;                                  /* above 0, the most workers until a result wants all */
    void (*notice)(const struct warnings *warnings); /* optional: takes what worker_send_notice sends */
};

struct pool_desc {
    struct pool_options options;
    void *user;
    /* In a worker: does one task. What it keeps in *user is there for the worker's next task. */
    void (*run)(void *user, size_t task, struct pool_result *result);
    /* In a worker, after its last task. Optional. */
    void (*finish)(void *user);
    /* Tasks of one group are neighbours, and go to one worker where they can. Optional. */
    size_t (*group)(void *user, size_t task);
};

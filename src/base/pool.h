/* Worker processes. They give parallel work, time-outs, and a message in place of a crash.
 *
 * A worker is a fork of the caller, made when first needed, so it sees the caller's data as it was then. The caller
 * must have no threads and no GL context. What a worker prints is kept back, and shown if it crashes. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "base/buffer.h"
#include "base/error.h"

/* What a task hands back. */
struct pool_result {
    struct error error; /* of kind ERROR_NONE on success */
    struct warnings warnings;
    struct buffer info; /* small: a struct, or JSON */
    struct buffer data; /* large: an image */
};

struct pool_options {
    int jobs;       /* the most workers at once */
    double timeout; /* seconds for one task; 0 for no limit */
    bool verbose;   /* let workers print */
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

/* Tasks first to first + count - 1. */
struct pool_batch {
    size_t first, count;
    /* How far work may run ahead of the results delivered, in tasks for each worker, which bounds memory. */
    size_t lead;
    /* Called in the order of the tasks. It may take the result's buffers. Returning false abandons the batch. */
    bool (*deliver)(void *user, size_t task, struct pool_result *result);
};

struct pool;

struct pool *pool_create(const struct pool_desc *desc);

/* Returns false if deliver did, or on an interrupt. After that, the pool can only be destroyed. */
bool pool_run(struct pool *pool, const struct pool_batch *batch);

/* Returns when no worker is left. */
void pool_destroy(struct pool *pool);

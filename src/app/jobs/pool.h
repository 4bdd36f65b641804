/* Worker processes. They give parallel work, time-outs, and a message in place of a crash.
 *
 * A worker is a fork of the caller, made when first needed, so it sees the caller's data as it was then. The caller
 * must have no threads and no GL context. What a worker prints is kept back, and shown if it crashes. */
#pragma once

#include "app/jobs/task.h"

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

/* How many workers may be given tasks now. It never falls. */
size_t pool_usable(const struct pool *pool);

/* In place of pool_run, a caller may choose the tasks itself. This gives one to an idle worker, counted from 0. */
void pool_assign(struct pool *pool, size_t worker, size_t task);

/* Waits for a busy worker's result, which may be partial, and fills a zeroed one. Returns false on an interrupt. */
bool pool_wait(struct pool *pool, size_t *worker, struct pool_result *result);

/* Returns when no worker is left. */
void pool_destroy(struct pool *pool);

/* The runner's worker processes: it starts them, waits for them, and ends those that take too long. */
#pragma once

#include "app/jobs/task.h"

struct pool;

/* The description must outlive the pool. */
struct pool *pool_create(const struct runner_desc *desc);

/* How many workers may be given tasks now. It never falls. */
size_t pool_usable(const struct pool *pool);

/* Gives a task to an idle worker, counted from 0. */
void pool_assign(struct pool *pool, size_t worker, struct task task);

/* Waits for a busy worker's result, which may be partial, and fills a zeroed one. Returns false on an interrupt. */
bool pool_wait(struct pool *pool, size_t *worker, struct job_result *result);

/* Returns when no worker is left. */
void pool_destroy(struct pool *pool);

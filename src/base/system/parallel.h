/* A loop whose rounds run on several threads. Never use it in the parent of worker processes, which must have none. */
#pragma once

#include <stddef.h>

/* Calls `run` once for each index below `count`, lowest first, on at most `threads` threads, of which the caller's is
 * one. Returns when all have finished. */
void parallel_for(size_t count, int threads, void (*run)(void *user, size_t index), void *user);

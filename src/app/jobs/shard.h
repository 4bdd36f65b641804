/* One of several equal shares of some work. */
#pragma once

#include <stddef.h>

/* Counted from 1. A zeroed shard is the whole. */
struct shard {
    int index, count;
};

/* Narrows a run of items to the shard's own. Neighbours stay together, since they share what is loaded. */
static inline void shard_narrow(struct shard shard, size_t *first, size_t *count)
{
    if (!shard.count)
        return;
    size_t begin = *count * (size_t)(shard.index - 1) / (size_t)shard.count;
    *first += begin;
    *count = *count * (size_t)shard.index / (size_t)shard.count - begin;
}

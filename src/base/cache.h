/* Values by the digest of what they were made from. The least recently used go first. */
#pragma once

#include <sys/queue.h>

#include "base/digest.h"
#include "base/map.h"

/* A zeroed cache is empty and ready. */
struct cache {
    struct map entries;
    LIST_HEAD(, cache_entry) newest_first;
    uint64_t round;
};

/* NULL if there is none. */
void *cache_get(struct cache *cache, struct digest key);

/* Takes over a value for a new key, and returns it. `cost` is in the unit of cache_trim's `spare`. */
void *cache_put(struct cache *cache, struct digest key, void *value, size_t cost, void (*destroy)(void *value));

/* Ends a round. What was got or put during it stays, and of the rest, as much as `spare` pays for. Values are destroyed
 * only here and in cache_finish. */
void cache_trim(struct cache *cache, size_t spare);
void cache_finish(struct cache *cache);

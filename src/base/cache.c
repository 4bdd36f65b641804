#include "base/cache.h"

#include <malloc.h>
#include <stdlib.h>

#include "base/memory.h"

struct cache_entry {
    struct digest key;
    void *value;
    void (*destroy)(void *value);
    size_t cost;
    uint64_t round;
    LIST_ENTRY(cache_entry) link;
};

void *cache_get(struct cache *cache, struct digest key)
{
    struct cache_entry *entry = map_get(&cache->entries, &key, sizeof key);
    if (!entry)
        return NULL;
    LIST_REMOVE(entry, link);
    LIST_INSERT_HEAD(&cache->newest_first, entry, link);
    entry->round = cache->round;
    return entry->value;
}

void *cache_put(struct cache *cache, struct digest key, void *value, size_t cost, void (*destroy)(void *value))
{
    struct cache_entry *entry = memory_zeroed(1, sizeof *entry);
    *entry = (struct cache_entry){.key = key, .value = value, .destroy = destroy, .cost = cost, .round = cache->round};
    *map_slot(&cache->entries, &key, sizeof key) = entry;
    LIST_INSERT_HEAD(&cache->newest_first, entry, link);
    return value;
}

static void destroy_entry(void *user)
{
    struct cache_entry *entry = user;
    entry->destroy(entry->value);
    free(entry);
}

void cache_trim(struct cache *cache, size_t spare)
{
    size_t freed = 0;
    for (struct cache_entry *entry = LIST_FIRST(&cache->newest_first), *older; entry; entry = older) {
        older = LIST_NEXT(entry, link);
        if (entry->round == cache->round)
            continue;
        if (entry->cost <= spare) {
            spare -= entry->cost;
            continue;
        }
        freed += entry->cost;
        LIST_REMOVE(entry, link);
        map_remove(&cache->entries, &entry->key, sizeof entry->key);
        destroy_entry(entry);
    }
    cache->round++;
    /* Small blocks that live on settle in the gaps, so the next large one does not fit, and the heap would grow. */
    if (freed >= (size_t)1 << 20)
        malloc_trim(0);
}

void cache_finish(struct cache *cache)
{
    map_finish(&cache->entries, destroy_entry);
    *cache = (struct cache){0};
}

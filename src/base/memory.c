#include "base/memory.h"

#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

void memory_exhausted(void)
{
    errno = ENOMEM;
    abort();
}

static void *checked(void *block)
{
    if (!block)
        memory_exhausted();
    return block;
}

void *memory_zeroed(size_t count, size_t size)
{
    return checked(calloc(count ? count : 1, size));
}

void *memory_resize(void *block, size_t count, size_t size)
{
    return checked(reallocarray(block, count ? count : 1, size));
}

char *memory_strdup(const char *text)
{
    return checked(strdup(text));
}

bool memory_is_short(void)
{
    enum { LARGEST_LIBRARY = 256 << 20 };
    void *room =
        mmap(NULL, LARGEST_LIBRARY, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return room == MAP_FAILED || munmap(room, LARGEST_LIBRARY) != 0;
}

void memory_prefer_huge_pages(void *block, size_t size)
{
    enum { HUGE_PAGE = 2 << 20 };
    size_t skip = -(uintptr_t)block % HUGE_PAGE;
    if (size >= skip + HUGE_PAGE)
        madvise((char *)block + skip, (size - skip) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
}

void *memory_grow(void *items, size_t count, size_t size)
{
    /* The capacity is the next power of two, so it need not be stored. */
    if ((count & (count - 1)) == 0)
        items = memory_resize(items, count ? count * 2 : 1, size);
    memset((char *)items + count * size, 0, size);
    return items;
}

void *arena_adopt(struct arena *arena, void *block)
{
    *ARRAY_PUSH(arena->blocks, arena->count) = block;
    return block;
}

void *arena_zeroed(struct arena *arena, size_t count, size_t size)
{
    return arena_adopt(arena, memory_zeroed(count, size));
}

void *arena_copy(struct arena *arena, const void *items, size_t count, size_t size)
{
    void *copy = arena_adopt(arena, memory_resize(NULL, count, size));
    if (count)
        memcpy(copy, items, count * size);
    return copy;
}

void *arena_grow(struct arena *arena, void *items, size_t count, size_t size)
{
    if (count & (count - 1))
        return items;
    void *larger = arena_zeroed(arena, count * 2, size);
    return count ? memcpy(larger, items, count * size) : larger;
}

char *arena_strndup(struct arena *arena, const char *text, size_t length)
{
    return arena_adopt(arena, checked(strndup(text, length)));
}

char *arena_strdup(struct arena *arena, const char *text)
{
    return arena_adopt(arena, memory_strdup(text));
}

char *arena_strdup_optional(struct arena *arena, const char *text)
{
    return text ? arena_strdup(arena, text) : NULL;
}

void arena_finish(struct arena *arena)
{
    for (size_t i = 0; i < arena->count; i++)
        free(arena->blocks[i]);
    free(arena->blocks);
    *arena = (struct arena){0};
}

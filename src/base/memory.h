/* Allocation that cannot fail, and arenas for data that is freed all at once. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* When memory runs out, these abort with ENOMEM in errno. So bound any size that comes from input first. */
__attribute__((returns_nonnull)) void *memory_zeroed(size_t count, size_t size);
__attribute__((returns_nonnull)) void *memory_resize(void *block, size_t count, size_t size);
__attribute__((returns_nonnull)) char *memory_strdup(const char *text);
_Noreturn void memory_exhausted(void);

/* Whether the process is so near a limit on its memory that this would explain why a library does not start. */
bool memory_is_short(void);

/* For a large block that is about to be filled: small pages would cost more to fault in than it costs to fill them. */
void memory_prefer_huge_pages(void *block, size_t size);

/* Makes room for item number count in a heap array that only ever grows through this function, and zeroes it. */
__attribute__((returns_nonnull)) void *memory_grow(void *items, size_t count, size_t size);

/* Appends a zeroed item to a heap array, and gives its address. */
#define ARRAY_PUSH(items, count) ((items) = memory_grow((items), (count), sizeof *(items)), &(items)[(count)++])

/* The same for an array of pointers. It gives the item itself. */
#define POINTER_PUSH(items, count) (*((items) = memory_grow((items), (count), sizeof(void *)), &(items)[(count)++]))

/* Owns blocks until arena_finish. A zeroed arena is empty and ready. */
struct arena {
    void **blocks;
    size_t count;
};

__attribute__((returns_nonnull)) void *arena_zeroed(struct arena *arena, size_t count, size_t size);
__attribute__((returns_nonnull)) void *arena_copy(struct arena *arena, const void *items, size_t count, size_t size);
__attribute__((returns_nonnull)) char *arena_strndup(struct arena *arena, const char *text, size_t length);
__attribute__((returns_nonnull)) char *arena_strdup(struct arena *arena, const char *text);

/* NULL for NULL. */
char *arena_strdup_optional(struct arena *arena, const char *text);

/* As memory_grow and ARRAY_PUSH, for a list {items, count} in an arena. */
__attribute__((returns_nonnull)) void *arena_grow(struct arena *arena, void *items, size_t count, size_t size);
#define ARENA_PUSH(arena, list)                                                                       \
    ((list).items = arena_grow(arena, (list).items, (list).count, sizeof(__typeof__(*(list).items))), \
     &(list).items[(list).count++])

/* A copy of one lvalue. */
#define ARENA_CLONE(arena, value) arena_copy(arena, &(value), 1, sizeof(value))

/* Takes over a block from malloc, which may be NULL, and returns it. */
void *arena_adopt(struct arena *arena, void *block);
void arena_finish(struct arena *arena);

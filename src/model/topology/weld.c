#include "model/topology/weld.h"

#include <stdlib.h>
#include <string.h>

#include "model/maths.h"

static uint64_t hash_of(vec3s position)
{
    uint64_t hash = 0;
    for (int c = 0; c < 3; c++) {
        uint32_t bits;
        memcpy(&bits, &(float){position.raw[c] + 0.0F}, sizeof bits); /* -0 becomes 0 */
        hash = (hash ^ hash >> 29 ^ bits) * 0x9e3779b97f4a7c15U;
    }
    return hash >> 32;
}

uint32_t *weld_find_next(const float *points, size_t count)
{
    enum { LOOK_AHEAD = 16 };
    size_t slots = count * 2 + 1;
    uint32_t *next = memory_resize(NULL, count, sizeof *next), *table = memory_zeroed(slots, sizeof *table);
    memory_prefer_huge_pages(table, slots * sizeof *table);
    for (size_t row = count; row-- > 0;) {
        vec3s position = vec3_at(points, row);
        size_t slot = hash_of(position) * slots >> 32;
        if (row >= LOOK_AHEAD)
            __builtin_prefetch(&table[hash_of(vec3_at(points, row - LOOK_AHEAD)) * slots >> 32]);
        while (table[slot] && !glms_vec3_eqv(vec3_at(points, table[slot] - 1), position))
            slot = slot + 1 < slots ? slot + 1 : 0;
        next[row] = table[slot] - 1;
        table[slot] = (uint32_t)row + 1;
    }
    free(table);
    return next;
}

uint32_t *weld_find_last(const float *points, size_t count)
{
    uint32_t *lasts = weld_find_next(points, count);
    for (size_t row = count; row-- > 0;)
        lasts[row] = lasts[row] == UINT32_MAX ? (uint32_t)row : lasts[lasts[row]];
    return lasts;
}

struct welded weld_triangles(const float *points, size_t point_count, const uint32_t *corners, size_t triangle_count,
                             struct arena *arena)
{
    uint32_t *numbers = arena_adopt(arena, weld_find_last(points, point_count));
    size_t count = 0;
    for (size_t i = 0; i < point_count; i++)
        count += numbers[i] == i;
    float *kept = arena_zeroed(arena, count, 3 * sizeof *kept);
    for (size_t i = point_count, next = count; i-- > 0;) {
        bool last = numbers[i] == i;
        numbers[i] = last ? (uint32_t)--next : numbers[numbers[i]];
        if (last)
            vec3_store(kept, next, vec3_at(points, i));
    }
    uint32_t *renumbered = corners ? arena_zeroed(arena, triangle_count, 3 * sizeof *renumbered) : numbers;
    for (size_t i = 0; corners && i < triangle_count * 3; i++)
        renumbered[i] = numbers[corners[i]];
    return (struct welded){kept, count, renumbered, triangle_count, numbers};
}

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

/* A point, by how far it lies along a direction that few meshes have rows across. */
struct sorted_point {
    float key;
    uint32_t point;
};

static int by_key(const void *a, const void *b)
{
    const struct sorted_point *first = a, *second = b;
    if (first->key != second->key)
        return first->key < second->key ? -1 : 1;
    return first->point < second->point ? -1 : 1;
}

uint32_t *weld_near_points(const struct welded *mesh, const bool *chosen, float distance)
{
    enum { MOST_TRIES = 64 };
    const vec3s direction = {{0.457F, 0.613F, 0.644F}};
    struct sorted_point *sorted = NULL;
    size_t count = 0;
    for (uint32_t i = 0; i < mesh->point_count; i++)
        if (chosen[i])
            *ARRAY_PUSH(sorted, count) = (struct sorted_point){glms_vec3_dot(vec3_at(mesh->points, i), direction), i};
    if (!sorted)
        return NULL;
    qsort(sorted, count, sizeof *sorted, by_key);
    uint32_t *stand_ins = memory_zeroed(mesh->point_count, sizeof *stand_ins); /* from 1 */
    bool any = false;
    for (size_t i = 1; i < count; i++) {
        uint32_t *stand_in = &stand_ins[sorted[i].point];
        for (size_t k = i; !*stand_in && k-- > 0 && i - k < MOST_TRIES && sorted[i].key - sorted[k].key <= distance;)
            if (!stand_ins[sorted[k].point] && glms_vec3_distance(vec3_at(mesh->points, sorted[i].point),
                                                                  vec3_at(mesh->points, sorted[k].point)) <= distance)
                *stand_in = sorted[k].point + 1;
        any |= *stand_in != 0;
    }
    uint32_t *corners = any ? memory_resize(NULL, mesh->triangle_count, 3 * sizeof *corners) : NULL;
    for (size_t i = 0; any && i < 3 * mesh->triangle_count; i++)
        corners[i] = stand_ins[mesh->corners[i]] ? stand_ins[mesh->corners[i]] - 1 : mesh->corners[i];
    free(stand_ins);
    free(sorted);
    return corners;
}

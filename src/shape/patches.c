/* A patch is joined triangles that lie in one plane, and face one way. Two with the same border cover the same area. */
#include "shape/patches.h"

#include <stdlib.h>

#include "base/digest.h"

struct patch {
    uint64_t border;       /* a sum over its sides, in which those that run both ways cancel */
    uint32_t first, count; /* in `members` */
};

struct patches {
    struct patch *items;
    size_t count;
    uint32_t *members;
};

static uint64_t sum_sides(const struct shape *shape, uint32_t element)
{
    struct digest corners[3];
    uint64_t sum = 0;
    for (int c = 0; c < 3; c++)
        corners[c] = digest_of(&shape->points[shape->elements[element][c]], sizeof(struct point));
    for (int c = 0; c < 3; c++)
        sum += corners[c].hash * corners[(c + 1) % 3].high - corners[(c + 1) % 3].hash * corners[c].high;
    return sum;
}

static bool lies_in(const struct shape *shape, uint32_t element, struct point through, struct point normal,
                    double within)
{
    for (int c = 0; c < 3; c++)
        if (fabs(point_dot(point_sub(shape_corner(shape, element, c), through), normal)) > within)
            return false;
    return point_dot(shape_normal(shape, element), normal) >= 0;
}

/* Takes the members from `first` on, and returns their end. */
static uint32_t grow(const struct shape *shape, uint32_t *members, uint32_t first, bool *taken, double within)
{
    const struct point through = shape_corner(shape, members[first], 0),
                       normal = point_unit(shape_normal(shape, members[first]));
    uint32_t end = first + 1;
    for (uint32_t at = first; at < end && point_length(normal) > 0; at++) {
        for (int side = 0; side < 3; side++) {
            uint32_t next = shape->neighbours[members[at]][side];
            if (next != SHAPE_NONE && !taken[next] && lies_in(shape, next, through, normal, within))
                taken[members[end++] = next] = true;
        }
    }
    return end;
}

static int compare_patches(const void *a, const void *b)
{
    const struct patch *first = a, *second = b;
    return (first->border > second->border) - (first->border < second->border);
}

/* Small ones are left out, since they are quick to search. */
static struct patches find_patches(const struct shape *shape, const bool *shared, double within)
{
    enum { FEWEST = 32 };
    struct arena arena = {0};
    struct patches patches = {.members = memory_resize(NULL, shape->count, sizeof(uint32_t))};
    bool *taken = arena_copy(&arena, shared, shape->count, sizeof *taken);
    for (uint32_t seed = 0, first = 0; seed < shape->count; seed++) {
        if (taken[seed])
            continue;
        taken[patches.members[first] = seed] = true;
        struct patch patch = {0, first, grow(shape, patches.members, first, taken, within) - first};
        if (patch.count < FEWEST)
            continue;
        for (; first < patch.first + patch.count; first++)
            patch.border += sum_sides(shape, patches.members[first]);
        *ARRAY_PUSH(patches.items, patches.count) = patch;
    }
    if (patches.count)
        qsort(patches.items, patches.count, sizeof *patches.items, compare_patches);
    arena_finish(&arena);
    return patches;
}

void patches_share(const struct shape shapes[2], bool *shared[2], double distance)
{
    struct patches patches[2];
    for (int side = 0; side < 2; side++)
        patches[side] = find_patches(&shapes[side], shared[side], distance / 4);
    for (int side = 0; side < 2; side++) {
        const struct patches *own = &patches[side], *other = &patches[!side];
        for (size_t i = 0; other->count && i < own->count; i++) {
            const struct patch *patch = &own->items[i];
            if (patch->border && bsearch(patch, other->items, other->count, sizeof *patch, compare_patches))
                for (uint32_t k = 0; k < patch->count; k++)
                    shared[side][own->members[patch->first + k]] = true;
        }
    }
    for (int side = 0; side < 2; side++) {
        free(patches[side].items);
        free(patches[side].members);
    }
}

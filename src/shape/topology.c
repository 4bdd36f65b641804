#include "shape/topology.h"

#include <stdlib.h>
#include <string.h>

/* The sides that have no partner bound no hole if they cancel one another. By Stokes' theorem, the integral of any
 * field along them is then zero. These are plane waves, with so many radians in the shape's diagonal. */
static const struct point waves[] = {{17.3, 5.9, -9.7}, {-7.1, 19.1, 11.3}, {3.7, -13.9, 23.3}, {2.3, 1.9, 1.3}};

struct border {
    struct point sums[COUNT_OF(waves)][2];
    double length;
};

/* A side is three times its element, and the corner that it begins at. */
static uint32_t end_of(const struct shape *shape, uint32_t side, uint32_t end)
{
    return shape->elements[side / 3][(side + end) % 3];
}

static void add_to_border(struct border *border, const struct shape *shape, uint32_t side)
{
    struct point from = shape->points[end_of(shape, side, 0)], to = shape->points[end_of(shape, side, 1)];
    struct point step = point_sub(to, from), middle = point_sub(point_mix(from, to, 0.5), shape->box.low);
    double diagonal = box_diagonal(shape->box);
    for (size_t i = 0; i < COUNT_OF(waves); i++) {
        double phase = point_dot(waves[i], middle) / diagonal, half = point_dot(waves[i], step) / diagonal / 2;
        double mean = half == 0 ? 1 : sin(half) / half;
        border->sums[i][0] = point_along(border->sums[i][0], step, mean * cos(phase));
        border->sums[i][1] = point_along(border->sums[i][1], step, mean * sin(phase));
    }
    border->length += point_length(step);
}

static bool border_cancels(const struct border *border, double crack_for_diagonal)
{
    bool cancels = true;
    for (size_t i = 0; i < COUNT_OF(waves); i++)
        cancels &= hypot(point_length(border->sums[i][0]), point_length(border->sums[i][1])) <=
                   point_length(waves[i]) * crack_for_diagonal * border->length / 2;
    return cancels;
}

static int compare_keys(const void *a, const void *b)
{
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

static void sort_keys(uint64_t *keys, size_t count)
{
    enum { FEW = 24 };
    if (count > FEW)
        qsort(keys, count, sizeof *keys, compare_keys);
    for (size_t i = 1; i < count; i++) {
        uint64_t key = keys[i];
        size_t at = i;
        for (; at && keys[at - 1] > key; at--)
            keys[at] = keys[at - 1];
        keys[at] = key;
    }
}

/* The keys are of the sides that have one lower end. Each holds the higher end, a bit for whether the side runs down,
 * and the side. So an edge's sides that run opposite ways are paired from the outside in. */
static void pair_sides(struct shape *shape, uint64_t *keys, size_t count, struct border *border)
{
    sort_keys(keys, count);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && keys[end] >> 33 == keys[first] >> 33)
            end++;
        size_t last = end - 1;
        for (; first < last && keys[first] >> 32 != keys[last] >> 32; first++, last--) {
            uint32_t up = (uint32_t)keys[first], down = (uint32_t)keys[last];
            shape->neighbours[up / 3][up % 3] = down / 3;
            shape->neighbours[down / 3][down % 3] = up / 3;
        }
        for (; first <= last; first++)
            add_to_border(border, shape, (uint32_t)keys[first]);
    }
}

static void find_neighbours(struct shape *shape, struct border *border)
{
    uint32_t sides = (uint32_t)shape->count * 3, *places = memory_zeroed(shape->point_count + 2, sizeof *places);
    uint64_t *keys = memory_zeroed(sides, sizeof *keys);
    shape->neighbours = memory_resize(shape->neighbours, shape->count, sizeof *shape->neighbours);
    memset(shape->neighbours, 0xff, shape->count * sizeof *shape->neighbours);
    for (int filling = 0; filling < 2; filling++) {
        for (uint32_t side = 0; side < sides; side++) {
            uint32_t from = end_of(shape, side, 0), to = end_of(shape, side, 1), low = from < to ? from : to;
            if (!shape_is_triangle(shape, side / 3))
                continue;
            if (filling)
                keys[places[low + 1]++] = (uint64_t)(from ^ to ^ low) << 33 | (uint64_t)(from > to) << 32 | side;
            else
                places[low + 2]++;
        }
        for (size_t i = 0; !filling && i < shape->point_count; i++)
            places[i + 2] += places[i + 1];
    }
    for (size_t i = 0; i < shape->point_count; i++)
        pair_sides(shape, keys + places[i], places[i + 1] - places[i], border);
    free(keys);
    free(places);
}

void topology_find(struct shape *shape, double crack)
{
    struct border border = {0};
    find_neighbours(shape, &border);
    struct point centre = box_centre(shape->box);
    double volume = 0, area = 0;
    for (size_t i = 0; i < shape->count; i++) {
        struct point normal = shape_normal(shape, i);
        volume += point_dot(point_sub(shape_corner(shape, i, 0), centre), normal) / 6;
        area += point_length(normal) / 2;
    }
    /* Faces that lie back to back have no border, and enclose nothing. */
    bool closed = fabs(volume) > area * crack / 2 && border_cancels(&border, crack / box_diagonal(shape->box));
    shape->volume = closed ? fabs(volume) : 0;
}

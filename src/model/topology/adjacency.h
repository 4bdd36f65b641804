/* Which triangles meet at each edge. */
#pragma once

#include "model/topology/weld.h"

/* A side of a triangle. It leads from this corner to the next. */
struct half_edge {
    uint32_t corner;
    bool forward; /* it runs from the edge's first end to its second */
};

struct edge {
    uint32_t ends[2]; /* points */
    const struct half_edge *halves;
    size_t count; /* 1 at a border */
};

static inline uint32_t corner_after(uint32_t corner)
{
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

static inline uint32_t corner_before(uint32_t corner)
{
    return corner % 3 ? corner - 1 : corner + 2;
}

/* Visits each edge once. Sides that lie along each other, as at a T-junction or where positions were rounded apart,
 * meet for the length that they share. With `skip_slivers`, a triangle too thin to have a plane counts as such a crack.
 */
void adjacency_visit(const struct welded *mesh, bool skip_slivers, void (*visit)(void *user, const struct edge *edge),
                     void *user);

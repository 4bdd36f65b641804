/* How far one shape lies from another: the one-sided Hausdorff distance, over the whole of each element. No answer
 * depends on the number of threads. */
#pragma once

#include "shape/locator.h"

struct distance_desc {
    const struct shape *from;
    const bool *shared;       /* for each of its elements: the other shape has it too */
    const struct locator *to; /* its shape has its neighbours */
    double limit;             /* no distance beyond this is missed by more than `precision` */
    double floor;             /* distances up to this, which is at most the limit, need not be found */
    double precision;         /* above 0 */
    int threads;
};

/* A point of an element of `from`, and its distance from the other shape. */
struct spot {
    struct point point;
    double distance;
    uint32_t element;
};

/* Replaces `greatest` if a point lies further away. It is right to one part in 10,000. */
void distance_find_greatest(const struct distance_desc *desc, struct spot *greatest);

/* The same for a few points only. With a high start, that search settles most elements at once. */
void distance_sample(const struct distance_desc *desc, struct spot *greatest);

/* Gives a spot beyond the limit for each element that has one, in their order. Its distance may be too high. The
 * caller frees the list. */
struct spot *distance_list_changes(const struct distance_desc *desc, size_t *count);

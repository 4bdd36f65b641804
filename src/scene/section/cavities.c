#include "scene/section/cavities.h"

#include <stdlib.h>

enum { MOST_STEPS = 1000000000 };

static double area_of(const struct shell *shell)
{
    return ((double)shell->high.x - shell->low.x) * ((double)shell->high.y - shell->low.y);
}

static int larger_first(const void *a, const void *b)
{
    const struct shell *first = *(const struct shell *const *)a, *second = *(const struct shell *const *)b;
    if (area_of(first) != area_of(second))
        return area_of(first) > area_of(second) ? -1 : 1;
    return first < second ? -1 : 1;
}

/* Their bounds will do. One that only seems to be a cavity winds about its points by itself, and so is still capped. */
static bool lies_within(const struct shell *inner, const struct shell *outer)
{
    return inner->low.x > outer->low.x && inner->low.y > outer->low.y && inner->high.x < outer->high.x &&
           inner->high.y < outer->high.y;
}

bool cavities_find(struct contours *contours)
{
    size_t count = contours->shell_count, taken[2] = {0};
    struct shell **sorted = memory_zeroed(3 * count + 1, sizeof(void *)),
                 **by_facing[] = {sorted + count, sorted + 2 * count};
    for (size_t i = 0; i < count; i++)
        sorted[i] = &contours->shells[i];
    qsort((void *)sorted, count, sizeof(void *), larger_first);
    long steps_left = MOST_STEPS;
    for (size_t i = 0; i < count; i++) {
        struct shell *shell = sorted[i];
        const struct shell *outer = NULL;
        for (size_t k = taken[!shell->inward]; !outer && k-- > 0 && steps_left-- > 0;)
            outer = lies_within(shell, by_facing[!shell->inward][k]) ? by_facing[!shell->inward][k] : NULL;
        /* An open shell's volume says little, so only what faces inward is a cavity in it. */
        if (outer && !outer->cavity && (!outer->open || shell->inward)) {
            shell->cavity = true;
            shell->owner = outer->owner;
            shell->open |= outer->open;
        }
        by_facing[shell->inward][taken[shell->inward]++] = shell;
    }
    free((void *)sorted);
    return steps_left > 0;
}

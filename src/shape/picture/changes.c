#include "shape/picture/changes.h"

#include <stdlib.h>

bool changes_find(struct changes *changes, struct difference *difference, struct error *err)
{
    changes->difference = difference;
    for (int side = 0; !difference->match && side < 2; side++) {
        struct distance_desc search;
        if (!difference_prepare_search(difference, side, &search, err))
            return false;
        changes->spots[side] = distance_list_changes(&search, &changes->counts[side]);
        changes->changed[side] = memory_zeroed(search.from->count, sizeof(bool));
        for (size_t i = 0; i < changes->counts[side]; i++)
            changes->changed[side][changes->spots[side][i].element] = true;
    }
    return true;
}

void changes_finish(struct changes *changes)
{
    for (int side = 0; side < 2; side++) {
        free(changes->spots[side]);
        free(changes->changed[side]);
    }
    *changes = (struct changes){0};
}

bool changes_include(const struct changes *changes, int side, uint32_t element, struct point point)
{
    const struct difference *difference = changes->difference;
    return changes->changed[side][element] &&
           locator_nearest(&difference->locators[!side], point, 0, difference->limit).distance > difference->limit;
}

enum tint changes_kind(const struct changes *changes, int side, bool inside_other)
{
    const struct shape *shapes = changes->difference->shapes;
    bool inside = inside_other && shapes[!side].volume > 0;
    return (side == SHAPE_NEW) != inside ? TINT_ADDED : TINT_REMOVED;
}

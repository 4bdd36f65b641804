#include "model/subset.h"

const struct model *subset_of_nodes(const struct model *model, const bool *kept, struct arena *arena)
{
    size_t count = 0;
    for (size_t i = 0; i < model->part_count; i++)
        count += kept[model->parts[i].node];
    if (count == model->part_count)
        return model;
    struct model *subset = ARENA_CLONE(arena, *model);
    struct part *parts = arena_zeroed(arena, count, sizeof *parts);
    subset->parts = parts;
    subset->part_count = count;
    for (size_t i = 0; i < model->part_count; i++)
        if (kept[model->parts[i].node])
            *parts++ = model->parts[i];
    return subset;
}

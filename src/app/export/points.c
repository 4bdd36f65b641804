#include "app/export/points.h"

static size_t view_count(const struct item *item)
{
    /* A few dozen views see all of the surface that more would. But COLMAP lists each picture's own points. */
    enum { ENOUGH = 48, MOST_WITH_TRACKS = 5000 };
    enum camera_format format = item->destination->options->camera_format;
    size_t most = format == CAMERAS_COLMAP ? MOST_WITH_TRACKS : dataset_is_project(format) ? ENOUGH : 0;
    return item->timeline.count < most ? item->timeline.count : most;
}

size_t points_group_count(const struct item *item)
{
    return (view_count(item) + POINTS_GROUP_VIEWS - 1) / POINTS_GROUP_VIEWS;
}

struct point_group points_group(const struct item *item, size_t index)
{
    size_t views = view_count(item), groups = points_group_count(item), total = item->timeline.count;
    struct point_group group = {0};
    for (size_t view = index; view < views; view += groups) {
        /* The first of each stretch would look from one side, if the stretches were as long as a ring. */
        size_t first = view * total / views, frame = first + view % ((view + 1) * total / views - first);
        if (dataset_split(item->destination->options->camera_format, frame, total) == SPLIT_TRAIN)
            group.frames[group.count++] = frame;
        group.quota = POINTS_MOST / views;
    }
    return group;
}

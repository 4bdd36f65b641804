/* A project's points, which lie on the surface that its views show.
 *
 * They come in groups, each from a few views that are spread through the set. A group is a subjob, and depends on the
 * whole item alone, so every shard and every resumed run gets the same. */
#pragma once

#include "app/export/item.h"

enum { POINTS_MOST = 50000, POINTS_GROUP_VIEWS = 12, POINTS_LONGEST_TRACK = 4 };

/* It passes between processes as it is. */
struct surface_point {
    double position[3];                   /* in the written coordinates */
    uint32_t track[POINTS_LONGEST_TRACK]; /* frames in which it shows */
    uint8_t track_length;
    uint8_t colour[3]; /* sRGB */
};

struct surface_points {
    const struct surface_point *items;
    size_t count;
};

/* 0 for an item that has no points. */
size_t points_group_count(const struct item *item);

struct point_group {
    size_t frames[POINTS_GROUP_VIEWS], count;
    size_t quota; /* the most points from each */
};

struct point_group points_group(const struct item *item, size_t index);

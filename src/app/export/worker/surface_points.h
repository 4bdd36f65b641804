/* In a worker: finds one group of an item's points, from the colour and depth of its views. */
#pragma once

#include "app/export/points.h"

/* Appends each as a struct surface_point. */
bool surface_points_find(struct render_worker *worker, const struct item *item, size_t group, struct buffer *out,
                         struct error *err);

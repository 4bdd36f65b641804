/* Settles the coordinates and the depth's scale of a set of views, so that its format's loaders get them right. */
#pragma once

#include "app/export/item.h"

/* `bounds` are the objects', in the world. Refuses cameras and depths that those loaders would misread. */
bool place_views(struct item *item, const struct world_bounds *bounds, struct error *err);

/* `views --fit view`: one distance and one lens for all of an item's cameras, as close as each of them allows. */
#pragma once

#include "app/export/item.h"

/* It changes the item's rig, and comes before place_views. */
bool fit_views(struct item *item, const struct world_bounds *bounds, struct renderer *renderer,
               const struct request *request, struct error *err);

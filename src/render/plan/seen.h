/* What of a surface its material lets one see. */
#pragma once

#include "model/assets.h"
#include "render/material/material.h"
#include "scene/cameras/framing_points.h"

/* Set `assets` and `arena`, and zero the rest. It bounds the work for all the surfaces of one list. */
struct seen_search {
    struct assets *assets;
    struct arena *arena; /* for the results */
    int64_t texels_read;
};

/* It decodes only those maps that can make the surface clear. */
struct seen seen_find(struct seen_search *search, const struct material_use *use);

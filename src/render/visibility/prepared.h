/* What this back end keeps for a graph, and for each of its draws. */
#pragma once

#include "render/graph/graph.h"
#include "render/visibility/maps.h"
#include "render/visibility/vertex.h"

/* A graph's `prepared`. */
struct visibility_graph {
    struct mapped_images mipmaps;
    int bands; /* the most that one of its draws needs */
    struct texture_use varyings;
};

/* A step's `prepared` has one for each of its draws. That of a draw which the driver rasterises is zeroed. */
struct visibility_draw {
    struct raster_draw raster; /* but for what its instances give */
    struct varying_layout layout;
    struct sampled_maps maps;
    bool merges;
};

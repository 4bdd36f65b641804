/* Makes draws of the built-in material ready for the visibility buffer. None of it needs a context. */
#pragma once

#include "render/graph/graph.h"
#include "render/visibility/sampled_maps.h"
#include "render/visibility/vertex.h"

/* A graph's `prepared`. */
struct visibility_graph {
    struct mapped_images mipmaps;
    int bands; /* the most that one of its draws needs */
    struct texture_use varyings;
};

/* What channel.frag has as macros and uniforms. */
struct channel_material {
    float4 colour;
    float alpha_cutoff, normal_scale;
    bool translucent, premultiplied_map, cutout;
};

/* A step's `prepared` has one for each of its draws. That of a draw which the driver rasterises is zeroed. */
struct visibility_draw {
    struct raster_draw raster; /* but for what its instances give */
    struct varying_layout layout;
    struct sampled_maps maps;
    struct channel_material material; /* in a step with USE_CHANNELS */
    bool merges;
};

bool prepare_can_rasterise(const struct instance_group *group);

/* The first comes before the second, which takes one of the step's draws. */
void prepare_step(struct graph *graph, struct graph_step *step);
bool prepare_draw(struct graph *graph, const struct graph_step *step, struct graph_draw *draw, struct error *err);

/* In place of the second, for all the draws of a step with USE_CHANNELS. If only the driver can sample one of their
 * maps, it sets *needs_driver, and the graph is as it was. */
bool prepare_geometry(struct graph *graph, const struct graph_step *step, bool *needs_driver, struct error *err);

/* For a struct back_end. */
void prepare_start_decoding(struct graph *graph);
void prepare_finish(struct graph *graph);

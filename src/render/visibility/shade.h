/* Rasterises prepared instances on the CPU, and has the driver shade what shows of them. */
#pragma once

#include "render/graph/graph.h"
#include "render/visibility/raster/framebuffer.h"

struct shade_request {
    const struct graph *graph;
    const struct graph_step *step;
    struct builtin_state state;
    const struct posed_instance *instances;
    size_t count;
    struct framebuffer *framebuffer; /* begun */
    struct rect area;                /* from the bottom left */
    bool marking;                    /* nothing is shaded, and the maps' blocks that would be read are flagged */
    struct frame *frame;             /* with a colourless framebuffer: it gets the channels, as geometry.h has it */
};

/* Draws then go to a target of the workspace's. The request's state is left as that of some instance. */
void shade_instances(struct shade_request *request);

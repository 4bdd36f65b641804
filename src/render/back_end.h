/* A way of drawing steps. It takes a step's draw list as it is, and fills the step's target or the frame.
 * render/back_ends.c lists those that there are. */
#pragma once

#include "render/plan/plan.h"

struct graph;
struct graph_step;

struct back_end {
    const char *name; /* in a picture's origin */

    /* Whether it can draw the plan on that driver, and gains by it. Forward drawing always can. */
    bool (*suits)(const struct plan *plan, const struct gpu_info *gpu);

    /* Optional: whether it draws this step. Those that it leaves are drawn forward. */
    bool (*takes)(const struct step *step);

    /* Gives each draw of the built-in material its shader. It needs no context. It may find that it has to leave the
     * step to forward drawing after all, and then changes the step's `back_end`. */
    bool (*prepare)(struct graph *graph, struct graph_step *step, struct error *err);

    /* Draws the step as it stands in the graph's posing. An output goes into the frame. */
    bool (*run)(struct graph *graph, struct graph_step *step, struct frame *frame, struct error *err);

    void (*finish_step)(struct graph_step *step); /* optional; it is due even if `prepare` has failed */

    /* These are optional, and serve all of its steps. */
    void (*prepared)(struct graph *graph);                       /* work may start that needs no context */
    bool (*begin_frame)(struct graph *graph, struct error *err); /* the graph is posed, and no step has run */
    void (*finish)(struct graph *graph);

    bool needs_no_driver;
    bool heeds_small; /* its shaders depend on the graph's `small` */
};

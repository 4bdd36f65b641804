/* One GL driver's contexts, and the plan that it has made for the last frame. */
#pragma once

#include <pthread.h>

#include "render/graph/graph.h"

/* A request, resolved against its scene. */
struct frame_desc {
    const struct setup *setup;
    struct assets *assets; /* its scene's */
    struct view view;      /* every setting; it points into the setup */
    struct frame_outputs outputs;
    struct window window; /* with no scale, the whole picture */
    struct instrumentation instrumentation;
    bool more_frames;
    progress_callback *on_progress; /* optional */
};

/* It must not move once it is initialised. */
struct driver {
    struct gpu_choice choice;
    bool expects_gpu;
    struct digest identity; /* of its first device, since the inputs decide whether the other is used */

    pthread_t starter;
    bool starting;
    struct error start_error;

    /* The first has ES where the driver does. The second is opened if that cannot compile a desktop shader. */
    struct device devices[2];
    struct cache own_shaders;
    struct scene_cache cache;
    struct plan plan; /* it has no setup unless it is ready */
    struct graph graph;
    struct frame_desc drawn; /* what the graph's targets and buffers hold; it has no setup if that is no whole frame */
    size_t plans_built;
};

void driver_init(struct driver *driver, struct gpu_choice choice, bool expects_gpu);
void driver_finish(struct driver *driver);

/* Opens the first context in the background. Otherwise that is done when it is needed. */
void driver_start(struct driver *driver);

/* Waits for that one. NULL on failure. */
const struct gpu_info *driver_first_gpu(struct driver *driver, struct error *err);

/* Makes its context the current one, if it has any. */
void driver_activate(struct driver *driver);

/* Builds and links a plan, unless the one that it has will do, and leaves the driver active. `windowed` says whether
 * windows will be drawn in place of whole pictures. The plan must be dropped before its setup is finished. */
bool driver_prepare(struct driver *driver, const struct frame_desc *desc, bool windowed, struct warnings *warnings,
                    struct error *err);

/* Runs the prepared plan for one window. */
bool driver_draw(struct driver *driver, const struct frame_desc *desc, struct window window, struct frame *frame,
                 struct warnings *warnings, struct error *err);

/* Whether that is the frame that it drew last. */
bool driver_holds(const struct driver *driver, const struct frame_desc *desc);

/* Of the context that it last prepared for; NULL before that. A traced picture needs none. */
const struct gpu_info *driver_gpu(const struct driver *driver);

/* Takes a model's new positions and normals. False if its plan or its meshes have been made from the old ones, so that
 * driver_drop_meshes is due. */
bool driver_deform(struct driver *driver, const struct model *model);

/* None of these reads the scene, which may be gone. Each includes the one before. */
void driver_drop_plan(struct driver *driver);
void driver_drop_meshes(struct driver *driver);
void driver_drop_scene(struct driver *driver);

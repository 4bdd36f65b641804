/* A worker process's renderer and open scene, which it keeps from one task to the next. */
#pragma once

#include "app/jobs/runner.h"
#include "render/renderer.h"

struct render_worker_options {
    struct pool_options pool; /* with 0 jobs, one for each core, or a few on a GPU */
    struct gpu_choice choice;
    struct reach_options reach;
    bool allow_incomplete;
    bool strict;       /* warnings are errors */
    bool slow_encoder; /* it takes far longer than a GPU's drawing, on one thread, so each core needs a worker */
};

/* One worker's means of drawing. The parent fills in the options; the rest comes into being in the worker. */
struct render_worker {
    struct render_worker_options options;
    struct renderer *renderer;
    struct scene scene;    /* the one last opened. After a failure, only its assets may be read. */
    const char *found_in;  /* optional: the folder whose search found the scene that is loaded next */
    struct cache listings; /* of folders, for finding models' files */
    bool checks_all;       /* every texture is decoded as its model loads, and not only if it is drawn */
    bool loaded;
    int cores; /* its share of the machine's, for threads that decode or encode; at least 1 */
    struct frame frame;
    struct arena arena; /* for one task */
};

/* Settles the number of workers for so many tasks. */
void render_worker_init(struct render_worker *worker, const struct render_worker_options *options, size_t tasks);

/* Makes its renderer, unless it has one. Loading does so too. */
void render_worker_start(struct render_worker *worker);

/* Starts a task, and loads the scene unless it is the one last opened. */
bool render_worker_load(struct render_worker *worker, const char *path, struct error *err);

/* The same, and gives the request that `flags` make over a shot, which may be NULL. It lasts until the next task. */
bool render_worker_open(struct render_worker *worker, const char *path, const char *shot, const struct view *flags,
                        struct request *request, struct error *err);

/* As renderer_draw and renderer_prepare, into worker->frame or its info, and with render_worker_check_strict. */
bool render_worker_draw(struct render_worker *worker, const struct request *request, struct job_result *result);
bool render_worker_prepare(struct render_worker *worker, const struct request *request, struct job_result *result);

/* Under --strict, fails with the first warning. */
bool render_worker_check_strict(const struct render_worker *worker, struct job_result *result);

/* To encode worker->frame on: the worker's cores if a GPU leaves them idle, or else 0. */
int render_worker_idle_cores(const struct render_worker *worker);

/* Finishes the open scene. */
void render_worker_close(struct render_worker *worker);
void render_worker_finish(void *render_worker);

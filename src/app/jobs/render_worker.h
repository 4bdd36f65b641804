/* What every command that draws in worker processes shares. */
#pragma once

#include "app/jobs/runner.h"
#include "base/files/reach.h"
#include "image/encode.h"
#include "render/picture.h"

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
    struct scene scene;                         /* the one last opened. After a failure, only its assets may be read. */
    struct setup setup;                         /* it has no scene unless it is ready */
    struct digest request, request_with_places; /* what the setup was made for */
    const char *found_in;  /* optional: the folder whose search found the scene that is loaded next */
    struct cache listings; /* of folders, for finding models' files */
    bool checks_all;       /* every texture is decoded as its model loads, and not only if it is drawn */
    bool loaded;
    bool warned; /* drawing it gave warnings, which name places */
    int cores;   /* its share of the machine's, for threads that decode or encode; at least 1 */
    struct frame frame;
    struct arena arena; /* for one task */
};

/* Settles the number of workers for so many tasks. */
void render_worker_init(struct render_worker *worker, const struct render_worker_options *options, size_t tasks);

/* Starts a task, and loads the scene unless it is the one last opened. */
bool render_worker_load(struct render_worker *worker, const char *path, struct error *err);

/* The same, and gives the request that `flags` make over a shot, which may be NULL. */
bool render_worker_open(struct render_worker *worker, const char *path, const char *shot, const struct view *flags,
                        struct view *request, struct error *err);

/* Makes worker->setup that of the request. It needs no context, and drawing does it too. */
bool render_worker_set_up(struct render_worker *worker, const struct view *request, struct error *err);

/* With `draw` false, it only prepares. Otherwise it fills worker->frame. */
bool render_worker_draw(struct render_worker *worker, const struct view *request, bool draw,
                        struct pool_result *result);

/* Hands the picture over strip by strip. */
bool render_worker_draw_strips(struct render_worker *worker, const struct view *request, picture_strip_taker *take,
                               void *user, struct pool_result *result);

/* Forgets the open scene, and the last request. */
void render_worker_close(struct render_worker *worker);

/* Under --strict, fails with the first warning. */
bool render_worker_check_strict(const struct render_worker *worker, struct pool_result *result);

/* The notes that describe the request's picture. They last until the next task.
 * On a GPU, the options also ask for the worker's cores, which drawing leaves idle. */
struct encode_options render_worker_notes(struct render_worker *worker, const struct view *request,
                                          enum compression compression);

/* Sets the notes that name the driver. Which one draws a picture is certain only once its first strip is there. */
void render_worker_note_driver(struct render_worker *worker, struct encode_options *options);
void render_worker_finish(struct render_worker *worker);

/* What every command that draws in worker processes shares. */
#pragma once

#include "base/pool.h"
#include "image/encode.h"
#include "render/render.h"

struct crew_options {
    struct pool_options pool; /* with 0 jobs, one for each core */
    struct gpu_choice choice;
    bool strict; /* warnings are errors */
};

/* One worker's means of drawing. The parent fills in the options; the rest comes into being in the worker. */
struct crew {
    struct crew_options options;
    struct renderer *renderer;
    struct image image;
    struct arena arena; /* for one task */
};

/* Settles the number of workers for so many tasks. */
void crew_init(struct crew *crew, const struct crew_options *options, size_t tasks);

/* Starts a task: opens the scene, and gives the request that `flags` make over a shot, which may be NULL. */
bool crew_open(struct crew *crew, const char *path, const char *shot, const struct view *flags, struct view *request,
               struct error *err);

/* With `draw` false, it only prepares. Otherwise the picture is left in crew->image. */
bool crew_draw(struct crew *crew, const struct view *request, bool draw, struct pool_result *result);

/* Under --strict, fails with the first warning. */
bool crew_check_strict(const struct crew *crew, struct pool_result *result);

/* The text chunks that describe the request's picture. They last until the next task. The last is left for the caller.
 */
struct encode_options crew_notes(struct crew *crew, const struct view *request, enum compression compression);
void crew_finish(struct crew *crew);

/* Two model files in a worker: read, and judged by their surfaces. */
#pragma once

#include "app/jobs/render_worker.h"
#include "app/suite/report/result.h"
#include "shape/difference.h"

/* Start from a zeroed one, give it both models, and judge it. model_pair_finish is due in any case. */
struct model_pair {
    struct difference difference;
    bool incomplete[2];   /* a part of that model was left out */
    bool only_surface[2]; /* it has nothing else that could show in a picture */
};

/* Keeps nothing of the scene, which is a bare model. */
bool model_pair_take(struct model_pair *pair, int side, const struct scene *scene, struct error *err);

struct model_file {
    const char *path;
    const char *found_in; /* optional: the folder whose search found it */
    const struct reach_options *reach;
};

/* The same for a file. What it names is noted as inputs. A missing map or material is no omission here. */
bool model_pair_read(struct model_pair *pair, int side, struct model_file file, struct warnings *warnings,
                     struct error *err);

/* Gives the result its `surfaces`, and appends lines about them. `tolerance` is optional. */
bool model_pair_judge(struct model_pair *pair, const struct render_worker *worker, const double *tolerance,
                      struct test_result *result, struct buffer *message, struct error *err);
void model_pair_finish(struct model_pair *pair);

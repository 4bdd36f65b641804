/* A worker's side of a batch: it lists a source's items, and draws their frames. */
#pragma once

#include "app/export/item.h"

/* The parent fills in the first three. */
struct export_worker {
    const struct destination *destination;
    const struct source *sources;
    struct render_worker render;
    const struct source *loaded;
    struct item_list list;     /* of that source */
    const struct item *judged; /* optional: one of the list, of which it is known whether every frame is blank */
    enum blankness blankness;
    struct renderer *printer; /* optional: see print_read_pixels */
    struct image converted[CHANNEL_COUNT];
};

/* A source's job, and one of its subjobs. Their results are those of app/export/message.h. */
void export_worker_list(struct export_worker *worker, size_t job, struct job_result *result);
void export_worker_draw(struct export_worker *worker, struct task task, struct job_result *result);
void export_worker_finish(void *export_worker);

/* In a worker: works out a source's items from its scene, and draws nothing. */
#pragma once

#include "app/export/item.h"

/* Loads the source and prepares each item. Even on failure, it fills in the list's inputs. */
bool prepare_items(struct item_list *list, struct render_worker *worker, const struct destination *destination,
                   const struct source *source, struct job_result *result);

/* Starts a task on an item, and gives the request from which its frames are made. */
bool prepare_request(const struct item *item, struct render_worker *worker, struct request *request, struct error *err);

/* What a test checks besides its golden: its probes, and that its numbers are finite. */
#pragma once

#include "app/jobs/render_worker.h"

/* Checks the frame that the worker has drawn for the request. Appends a line for each fault, and adds to `failed`. A
 * probe that does not suit its picture or its pass is an error. */
bool probes_check(const struct probes *probes, const struct render_worker *worker, const struct request *request,
                  size_t *failed, struct buffer *message, struct job_result *result);

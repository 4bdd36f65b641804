/* What a test checks besides its golden: its probes, and that its numbers are finite. */
#pragma once

#include "app/jobs/render_worker.h"
#include "app/suite/report/result.h"

/* Checks the frame that the worker has drawn for the request. Appends a line for each fault, and gives `test` their
 * count and their areas. A probe that does not suit its picture or its pass is an error. */
bool probes_check(const struct probes *probes, const struct render_worker *worker, const struct request *request,
                  struct test_result *test, struct buffer *message, struct job_result *result);

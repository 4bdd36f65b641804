/* A pair of models under `glshot compare`, in a worker. */
#pragma once

#include "app/suite/find/tests.h"
#include "app/suite/settings.h"

/* The result has a message if the pair was judged, even if its pictures then failed. The diff's file comes back as
 * the job's data, for the parent to write. */
void models_compare(const struct suite *suite, struct render_worker *worker, const struct test *test,
                    struct test_result *result, struct job_result *out);

/* One test, in a worker: get its picture, and have that judged. */
#pragma once

#include "app/suite/settings.h"

/* Fills in the result, and the error and warnings of `out`. */
void run_test(const struct suite *suite, struct render_worker *worker, const struct test *test,
              struct test_result *result, struct job_result *out);

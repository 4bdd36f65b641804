/* One test, in a worker: get its picture, and have that judged. */
#pragma once

#include "app/suite/settings.h"

/* Adds to the test's entry in results.json. With an error in the result, it adds no status. */
void run_test(const struct suite *suite, struct render_worker *worker, const struct test *test, json_t *entry,
              struct pool_result *result);

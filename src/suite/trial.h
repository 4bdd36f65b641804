/* One test, in a worker: draw, check, and keep the evidence. */
#pragma once

#include "suite/suite.h"

/* Returns what the test adds to its entry in results.json. With an error in the result, that has no status. */
json_t *trial_run(const struct suite *suite, struct crew *crew, const struct test *test, struct pool_result *result);

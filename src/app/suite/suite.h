/* Running golden tests. */
#pragma once

#include "app/suite/report/folder.h"
#include "app/suite/settings.h"

/* Runs the shard's tests, and leaves their pictures in the report folder, for report_finish. Returns the results of
 * this run; NULL on failure or after an interrupt, which fills no error. */
json_t *suite_run(const struct suite *suite, struct tests *tests, struct error *err);

/* Notes what the tests' scenes read as inputs, and what those read that a selection left out, unless they are bare
 * models. suite_run does so for an update. Returns false on an interrupt. */
bool suite_learn_inputs(const struct suite *suite, const struct tests *tests);

/* The run's part in its report folder. It refers to both arguments. */
struct report_claim suite_claim(const struct suite *suite, const struct tests *tests);

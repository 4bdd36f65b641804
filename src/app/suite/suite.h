/* Running tests: shots, another program's images, or the pairs of `glshot compare`. */
#pragma once

#include "app/suite/report/folder.h"
#include "app/suite/settings.h"

/* Runs the shard's tests, and fills a report that has only its arena. Their images are left in the report folder, for
 * report_finish. An interrupt fills no error. */
bool suite_run(const struct suite *suite, struct tests *tests, struct report *run, struct error *err);

/* Notes what the tests' scenes read as inputs, and what those read that a selection left out, unless they are bare
 * models. suite_run does so for an update. Returns false on an interrupt. */
bool suite_learn_inputs(const struct suite *suite, const struct tests *tests);

/* The run's part in its report folder. It refers to both arguments. */
struct report_claim suite_claim(const struct suite *suite, const struct tests *tests);

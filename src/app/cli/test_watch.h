/* `test --watch`. */
#pragma once

#include "app/cli/command.h"

/* Runs every test, and then those whose inputs change. Returns on an interrupt, if no tests can be found at the start,
 * or if the report folder cannot be used. */
enum status test_watch(struct options *options);

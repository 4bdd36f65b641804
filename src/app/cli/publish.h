/* The end of a run of tests. */
#pragma once

#include "app/cli/command.h"
#include "app/suite/suite.h"

/* Writes the suite's report, if it has one, and after failures says where it is and how to accept them. */
enum status publish(const struct suite *suite, const struct tests *tests, const struct report *run);

/* Prints how many passed and failed, and returns the latter. */
size_t publish_totals(const struct report *report);

/* Prints a line for each of the first groups of failures, and of the largest. */
void publish_groups(const struct report *report);

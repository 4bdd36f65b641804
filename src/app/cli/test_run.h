/* The parts of a run of `test` that --watch repeats: finding the tests, and telling what became of them. */
#pragma once

#include "app/cli/command.h"
#include "app/suite/report/report.h"
#include "app/suite/settings.h"

struct test_run {
    const struct options *options;
    enum status status; /* the worst so far */
};

/* project_finish is due in any case. */
bool test_run_load_project(const struct options *options, struct project *project, struct error *err);

/* Fills an empty list with the tests that the options choose. Only --against needs a baseline. */
bool test_run_find(const struct options *options, const struct project *project, struct baseline *baseline,
                   struct tests *tests, struct error *err);

/* A suite that prints each result, and keeps the run's status. It refers to all three. */
struct suite test_run_suite(struct test_run *run, const struct project *project, struct baseline *baseline);

/* Of shards, the first does. */
bool test_run_looks_for_orphans(const struct options *options);

/* Once such a suite has run: settles the orphans, writes the report, and prints the totals. */
void test_run_conclude(const struct suite *suite, const struct tests *tests, struct report *report);

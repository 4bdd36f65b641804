/* A report folder, which any number of runs may share, at once or in turn. Each replaces only its own tests,
 * which are known by name and golden folder. */
#pragma once

#include "base/json.h"

struct report_claim {
    const char *folder;
    const char *inputs[2]; /* optional: folders that the run reads pictures from */
    /* Optional: whether an earlier run's entry, under the same golden folder, is of a test that is no more. */
    bool (*is_obsolete)(const void *user, const json_t *entry);
    const void *user;
    bool alone; /* nothing earlier is kept */
};

/* Before any picture is saved. `planned` is results.json with an entry for each test to come, of which only the names
 * count. What earlier runs left for those is cleared away, so that a run which is cut short cannot seem to have passed.
 * Refuses a folder where another's file would be replaced. It gives the entries their report_subfolder. */
bool report_begin(const struct report_claim *claim, json_t *planned, struct error *err);

/* Adds the run's results to the folder's. Returns all that it then holds; NULL on failure. */
json_t *report_finish(const struct report_claim *claim, const json_t *results, struct error *err);

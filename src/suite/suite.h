/* Running golden tests. */
#pragma once

#include "base/json.h"
#include "base/shard.h"
#include "render/crew.h"
#include "suite/discover.h"

struct suite {
    struct crew_options crew;
    struct tolerance_settings tolerance; /* from flags, which beat scenes and shots */
    const char *golden, *report;         /* folders */
    bool update;
    struct shard shard;

    /* Called in order, with each test's entry in results.json. `error` is set if its status is "error". */
    void (*tell)(void *user, const json_t *entry, const struct error *error, const struct warnings *warnings);
    void *user;
};

/* Runs the shard's tests, and leaves the images of failures in the report folder. Returns the contents of results.json;
 * NULL on failure or after an interrupt, which fills no error. */
json_t *suite_run(const struct suite *suite, const struct tests *tests, struct error *err);

/* How tests are to be run. */
#pragma once

#include "app/jobs/render_worker.h"
#include "app/jobs/shard.h"
#include "app/suite/find/project.h"
#include "base/json.h"

struct baseline;

struct suite {
    struct render_worker_options worker;
    struct tolerance_settings tolerance; /* from flags, which beat scenes and shots */
    const struct project *project;
    const char *golden, *report; /* folders */
    const char *images;          /* the folder of another program's pictures, if those are the tests */
    struct baseline *baseline;   /* with `against` */
    const char *against;         /* optional: the revision whose pictures are in `golden` */
    bool update;
    struct shard shard;

    /* Called in order, with each test's entry in results.json. `error` is set if its status is "error". */
    void (*tell)(void *user, const json_t *entry, const struct error *error, const struct warnings *warnings);
    void *user;
};

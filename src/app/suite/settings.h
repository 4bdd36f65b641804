/* How tests are to be run. */
#pragma once

#include "app/jobs/render_worker.h"
#include "app/jobs/shard.h"
#include "app/suite/find/project.h"
#include "app/suite/report/result.h"

struct baseline;
struct pairing;

struct suite {
    struct render_worker_options worker;
    struct tolerance_settings tolerance; /* from flags, which beat scenes and shots */
    const double *distance;              /* optional: how far two models' surfaces may be apart */
    const struct project *project;
    const char *golden, *report; /* folders. With a pairing, the report is optional. */
    const char *images;          /* the folder of another program's pictures, if those are the tests */
    struct baseline *baseline;   /* with `against` */
    const char *against;         /* optional: the revision whose pictures are in `golden` */
    struct pairing *pairing;     /* optional: the tests are its pairs, and there is no project */
    bool update;
    struct shard shard;

    /* Called in order. With an error, the result's message is not yet that error's, but what the verdict said, if any.
     */
    void (*tell)(void *user, const struct test_result *result, const struct error *error,
                 const struct warnings *warnings);
    void *user;
};

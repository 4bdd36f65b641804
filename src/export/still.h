/* One picture of each of several scenes. */
#pragma once

#include "base/output.h"
#include "export/export.h"

struct still {
    const char *scene, *output; /* paths */
    enum output_links links;
};

struct still_outcome {
    const struct still *still;
    const struct error *error; /* NULL on success */
    const struct warnings *warnings;
    struct size size;
    const char *renderer;
};

struct still_batch {
    const struct still *stills;
    size_t count;
    bool only_prepare;     /* finds the inputs, and writes nothing */
    struct strings inputs; /* filled in: every file that was read or looked for */
    void (*report)(void *user, const struct still_outcome *outcome);
    void *user;
};

/* Goes on past failures, and reports each still once. */
void stills_export(struct still_batch *batch, const struct export_options *options);

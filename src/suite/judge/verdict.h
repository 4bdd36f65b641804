/* One picture against its golden, whoever drew it: compare, perhaps update, and keep the evidence. */
#pragma once

#include "base/task.h"
#include "suite/judge/pair.h"

struct trial {
    const char *golden;        /* a path */
    const struct image *drawn; /* or else: */
    const char *file;          /* another program's */
    struct tolerance tolerance;
    struct encode_options notes; /* for a drawn golden, and for the report's pictures */
    const char *objections;      /* optional: lines that fail the test whatever its golden, such as failed probes */
    /* Optional: draws the picture again as release 1.0.0 did, or gives NULL. Its goldens may match that instead. */
    const struct image *(*draw_forward)(void *user);
    void *user;
    const char *report; /* a folder */
    bool update, strict;
    bool probes_only; /* it has no golden, so only objections can fail it */
};

/* Adds the status, the message and the rest to an entry that has its name. With an error in the result, it adds no
 * status. */
void verdict_give(const struct trial *trial, json_t *entry, struct pool_result *result);

/* One picture against its golden, whoever drew it: compare, perhaps update, and keep the evidence. */
#pragma once

#include "app/jobs/task.h"
#include "app/suite/judge/pair.h"

struct trial {
    const char *golden;        /* a path */
    const struct image *drawn; /* or else: */
    const char *file;          /* another program's */
    struct tolerance tolerance;
    struct encode_options notes; /* for a drawn golden, and for the report's pictures */
    const char *objections;      /* optional: lines that fail the test whatever its golden, such as failed probes */
    const struct strings *desktop_shaders; /* optional: those of the drawn picture that are not OpenGL ES */
    const char *gone;                      /* optional: why there is no picture, and only a golden */
    bool against;                          /* the golden is from a revision, and has no alternates */
    bool is_new;                           /* it passes with no golden */
    const char *report;                    /* a folder */
    bool update, strict;
    bool takes_over;  /* an update also replaces another driver's golden that passes */
    bool probes_only; /* it has no golden, so only objections can fail it */
};

/* Adds the status, the message and the rest to an entry that has its name. With an error in the result, it adds no
 * status. */
void verdict_give(const struct trial *trial, json_t *entry, struct pool_result *result);

/* One picture against its golden, whoever drew it: compare, perhaps update, and keep the evidence. */
#pragma once

#include "app/suite/judge/evidence.h"

struct verdict_desc {
    const char *golden;          /* a path */
    const struct image *drawn;   /* or else: */
    const char *file;            /* another program's */
    const struct buffer *frames; /* optional: an APNG of several, of which `drawn` is the last */
    struct tolerance tolerance;
    struct encode_options notes; /* for a drawn golden, and for the report's images */
    const char *objections;      /* optional: lines that fail the test whatever its golden, such as failed probes */
    const struct strings *desktop_shaders; /* optional: those of the drawn picture that are not OpenGL ES */
    const char *gone;                      /* optional: why there is no picture, and only a golden */
    bool against;                          /* the golden is from a revision, and has no alternates */
    bool is_new;                           /* it passes with no golden */
    const char *report;                    /* a folder */
    struct evidence evidence;              /* optional: the report keeps this in place of the pictures */
    bool update, strict;
    bool takes_over;  /* an update also replaces another driver's golden that passes */
    bool probes_only; /* it has no golden, so only objections can fail it */
};

/* Fills in the status, the message and the rest. On failure, the status stays RESULT_ERROR. */
bool verdict_give(const struct verdict_desc *desc, struct test_result *result, struct warnings *warnings,
                  struct error *err);

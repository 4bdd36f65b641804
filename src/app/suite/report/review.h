/* What is done with reports afterwards. None of it needs GL. */
#pragma once

#include "app/suite/report/report.h"

struct acceptance {
    const char *report;
    const char *golden;    /* NULL for the folder that the report was made with */
    struct strings names;  /* of tests, or of what holds them. With none here and none in `only`, all are meant. */
    struct strings only;   /* of tests alone */
    const char *alternate; /* optional: the label under which the pictures go beside their goldens */
    bool strict;
    const char *seen; /* optional: what a reader of the page chose and saw, as in seen.h */

    /* Filled in. */
    struct strings written;
    size_t unchecked; /* results of an earlier release, which could be out of date */
    struct warnings warnings;
};

/* Makes a report's new pictures the goldens. Nothing is written unless all can be read, none is out of date or other
 * than was seen, and none would replace a file that the report's scenes read. An interrupt fills no error. */
bool review_accept(struct acceptance *acceptance, struct arena *arena, struct error *err);

/* Writes one report from several, which must hold every shard. `merged` has only its arena. */
bool review_merge(const struct strings *reports, const char *output, struct report *merged, struct error *err);

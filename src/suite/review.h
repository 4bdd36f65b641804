/* What is done with reports afterwards. None of it needs GL. */
#pragma once

#include "base/json.h"
#include "base/text.h"

/* Makes a report's new pictures the goldens: all, or those of the tests or scenes named. Nothing is written unless all
 * can be read. A NULL `golden` means the folder that the report was made with. Adds the paths written to `accepted`. */
bool review_accept(const char *report, const struct strings *names, const char *golden, struct strings *accepted,
                   struct error *err);

/* Writes one report from several, which must hold every shard. Returns its results; NULL on failure. */
json_t *review_merge(const struct strings *reports, const char *output, struct error *err);

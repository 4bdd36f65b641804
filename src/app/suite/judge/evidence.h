/* What a report keeps of a verdict. `notes` must have a NOTE_TEST. */
#pragma once

#include "app/suite/report/result.h"
#include "compare/pair.h"

/* Saves whichever images the pair has, with their diff, and lists them and the changed regions in the result. With
 * `source`, the actual file's bytes are kept too, for `accept`. */
bool evidence_keep(const char *report, const struct pair *pair, const struct encode_options *notes, bool source,
                   struct test_result *result, struct error *err);

/* Saves only a small copy of the image, if it is not empty. */
bool evidence_keep_thumbnail(const char *report, const struct image *image, const struct encode_options *notes,
                             struct test_result *result, struct error *err);

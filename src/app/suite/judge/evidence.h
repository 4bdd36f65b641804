/* What a report keeps of a verdict. `notes` must have a NOTE_TEST. */
#pragma once

#include "app/suite/report/result.h"
#include "compare/pair.h"

/* Saves whichever images the pair has, with their diff, and lists them and the changed regions in the result. With
 * `source`, the actual file's bytes are kept too, for `accept`. */
bool evidence_keep(const char *report, const struct pair *pair, const struct encode_options *notes, bool source,
                   struct test_result *result, struct error *err);

/* For a drawn picture that failed its probes and has no golden. It is not listed as `actual`, which `accept` takes. */
bool evidence_keep_probed(const char *report, const struct pair *pair, const struct encode_options *notes,
                          struct test_result *result, struct error *err);

/* Pictures that stand in for a pair's. A zeroed one has none. */
struct evidence {
    struct image images[3]; /* by side, and then the diff. Any may be empty. */
    uint8_t *marks;         /* optional: an enum mark for each pixel of the diff */
};

enum { EVIDENCE_DIFF = 2 };

bool evidence_keep_drawn(const char *report, const struct evidence *evidence, const struct encode_options *notes,
                         struct test_result *result, struct error *err);
void evidence_finish(struct evidence *evidence);

/* Saves only a small copy of the image, if it is not empty. */
bool evidence_keep_thumbnail(const char *report, const struct image *image, const struct encode_options *notes,
                             struct test_result *result, struct error *err);

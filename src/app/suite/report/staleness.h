/* Whether a result still holds for the files in the current folder. */
#pragma once

#include "app/suite/record.h"
#include "app/suite/report/result.h"

enum staleness {
    STALENESS_FRESH,
    STALENESS_ACCEPTED, /* its picture is the golden already */
    STALENESS_STALE,
};

struct stale_check {
    const char *report;
    const struct project *project;
    struct warnings *warnings; /* for what cannot be checked */
    struct record_checker records;
    size_t unchecked; /* results that record no inputs */
};

/* `golden` is the path of the result's, in `folder`; `is_own` says that this is the folder that it was tested against.
 * For a stale result, it fills the error. */
enum staleness staleness_check(struct stale_check *check, const struct test_result *result, const char *folder,
                               const char *golden, bool is_own, struct error *err);

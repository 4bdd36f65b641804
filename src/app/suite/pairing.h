/* The tests of `glshot compare`: two images or two models, or those of the same names in two folders. */
#pragma once

#include "app/suite/report/result.h"
#include "app/suite/settings.h"
#include "compare/pair.h"

struct pairing {
    const char *paths[2]; /* by side */
    bool of_folders;
    const char *diff; /* optional: a file or, for folders, a folder */
    bool overwrite;   /* a diff in that folder may replace another's file */
    struct size size; /* of pictures of models */
    struct pair pair; /* the last, whose memory serves the next. pair_finish is due. */
};

/* Fills an empty list, and sets the suite's golden folder. The files are noted as inputs. */
bool pairing_find_tests(struct suite *suite, struct tests *tests, struct error *err);

/* The path of one side of the test with this `file`. */
const char *pairing_path(const struct pairing *pairing, int side, const char *file, struct arena *arena);

/* So that the folder ends with a diff for each pair that differs now, and for no other. */
bool pairing_remove_diffs(const struct pairing *pairing, struct tests *tests, struct error *err);

bool pairing_is_of_models(const struct test *test);

bool pairing_wants_diff(const struct pairing *pairing, bool match);
const char *pairing_diff_path(const struct pairing *pairing, const char *file, struct arena *arena);
bool pairing_encode_diff(const struct pairing *pairing, const char *file, const struct image *diff, struct buffer *png,
                         struct error *err);
bool pairing_save_diff(const struct pairing *pairing, const char *file, const struct buffer *png, struct error *err);

/* For images. The result has a message if the pair was judged, even if its diff or report then failed. */
void pairing_run_test(const struct suite *suite, const struct test *test, struct test_result *result,
                      struct warnings *warnings, struct error *err);

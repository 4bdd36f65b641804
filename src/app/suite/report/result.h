/* What became of one test. docs/reports.md describes the members, and report/json.c has a row for each. */
#pragma once

#include "base/text.h"
#include "image/image.h"

enum result_status { RESULT_ERROR, RESULT_PASSED, RESULT_UPDATED, RESULT_FAILED, RESULT_MISSING };

extern const char *const result_status_names[];

/* How the golden's origin stands to the picture's. */
enum result_origin { RESULT_ORIGIN_NONE, RESULT_ORIGIN_SAME, RESULT_ORIGIN_DIFFERENT, RESULT_ORIGIN_UNKNOWN };

/* Up to the diff, they are PNG files, in the order of junit.xml's attachments. */
enum report_image {
    REPORT_COMBINED,
    REPORT_EXPECTED,
    REPORT_ACTUAL,
    REPORT_DIFF,
    REPORT_THUMBNAIL, /* a JPEG */
    REPORT_SOURCE,    /* another program's file, byte for byte; or all the frames of a shot, as an APNG */
    REPORT_IMAGE_KINDS
};

/* These lists lie in an arena. With NULL items one does not apply, which is not the same as empty. */
#define LIST_OF(type) \
    struct {          \
        type *items;  \
        size_t count; \
    }

struct texts {
    const char **items;
    size_t count;
};

/* Of a comparison. */
struct figures {
    bool match;
    const char *mode; /* NULL if only bytes were compared */
    double score, psnr;
    struct size expected_size, actual_size;
    const char *check, *looks;
    size_t differing_pixels;
    int max_delta;
    const struct rect *worst;
    size_t frame, expected_frames, actual_frames;
};

struct offset {
    int right, down;
};

enum { CHANGE_BANDS = 16, CHANGE_CELLS = 8 };

/* How a picture changed: all that grouping needs, so that merged results are grouped with no pictures. */
struct change_figures {
    const char *kind;
    double size;     /* the mean delta, as a share of the range */
    double strength; /* the same in levels, over only what is drawn */
    double levels;   /* and over what changed as the whole did */
    double residual; /* levels of that which the curves or the shift leave */
    /* For red, green and blue, and each of CHANGE_BANDS bands of levels: a level and what it became, in four hex
     * digits; or "-" if the picture has none. */
    const char *curves;
    const char *tint; /* words for the colour that changed most */
    const struct offset *shift;
    bool shift_is_least;
    const char *colour; /* of a new background or a blank picture */
    /* Of a local change, alone or beside the whole picture's. The cells are a bit for each of a square grid, in hex. */
    const char *cells, *fill;
};

struct reals {
    const double *items;
    size_t count;
};

/* What takes a new model to an old one's coordinates. */
struct conversion_figures {
    double scale;
    const char *expected_up, *actual_up;
    struct reals moved;
};

/* Of a comparison of two models. */
struct surface_figures {
    bool match;
    double distance, tolerance;
    struct reals at;
    const char *on;
    struct reals expected_size, actual_size, size_change;
    const double *expected_volume, *actual_volume, *volume_change;
    double chordal_error;
    const struct conversion_figures *converted, *only_difference;
};

/* A struct error, in far less room. */
struct diagnostic {
    const char *message, *file, *detail, *hint;
    int line, column;
    bool incomplete;
};

struct applied_rule {
    const char *match, *file;
    int line;
};

/* A member that does not apply is zero. */
struct test_result {
    struct arena *arena; /* holds all that is added to it */

    /* Which test it is. The first four are never NULL; a test with no shot has "". */
    const char *name, *golden, *scene, *shot;
    const char *file, *against;
    LIST_OF(struct applied_rule) rules;
    bool is_new, removed, orphan;

    /* The verdict. */
    enum result_status status;
    const char *message; /* never NULL */
    const struct figures *comparison;
    const struct surface_figures *surfaces;
    const char *alternate, *command;
    bool changed, incomplete;
    bool time_untested; /* its scene moves, and is tested at time 0 alone */
    size_t failed_probes;
    struct texts no_longer_es;
    const struct diagnostic *error;
    LIST_OF(struct diagnostic) warnings;
    const bool *drawn;
    const double *seconds;

    /* Why the pictures differ. */
    const char *renderer, *golden_renderer; /* "" if unknown */
    enum result_origin origin;
    struct texts cause, changed_inputs;
    const struct change_figures *change;
    size_t group;
    const char *group_description; /* only once groups_assign has set the group; it has no row */

    /* What a reviewer sees, and what `accept` checks. */
    const char *images[REPORT_IMAGE_KINDS]; /* paths from the report folder */
    LIST_OF(struct rect) regions;
    LIST_OF(struct rect) failed_probe_areas;
    LIST_OF(size_t) differing_frames;
    bool floats;
    const char *digest; /* of the new picture, as `accept` would write it */
    const char *checksum, *golden_checksum, *location;
    struct texts absent;

    /* Its place in a report folder. */
    const char *subfolder; /* 16 hex digits, if another run has, or may have, this test against other goldens */
    bool namesake, carried;
};

/* Copies, in the result's arena. */
struct texts result_copy_texts(struct test_result *result, const struct strings *strings);
struct diagnostic result_copy_error(struct test_result *result, const struct error *err);

bool result_is_failure(const struct test_result *result);

/* Whether it passed with differing pixels. */
bool result_is_changed(const struct test_result *result);

/* Whether it passed for not being at the revision that it ran against. */
bool result_is_new(const struct test_result *result);

/* Whether `accept` has something to write. A test that failed by its probes alone already has the right golden. */
bool result_has_new_picture(const struct test_result *result);

/* The file that holds all of that picture. */
enum report_image result_new_picture(const struct test_result *result);

/* Whether it has one, and nothing speaks against it: no probe failed, and the golden could be read. */
bool result_can_accept(const struct test_result *result);

/* Its name, with its golden folder if it is a namesake. No two results of a report have the same. */
const char *result_label(const struct test_result *result);

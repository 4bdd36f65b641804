#include "app/suite/report/staleness.h"

#include <string.h>

#include "app/suite/report/images.h"
#include "image/decode.h"

#define RUN_AGAIN "run the tests again, and review the new report; or choose the other tests with --only"

static bool check_folder(const struct test_result *result, const char *folder, struct error *err)
{
    const char *source = result->scene;
    const char *top = arena_strndup(result->arena, source, strcspn(source, "/"));
    bool is_image = result->file;
    /* Another program's pictures are not there where a report was downloaded. */
    bool is_project = file_exists(source) ||
                      (is_image && (file_is_folder(folder) || file_is_folder(top) || file_exists(PROJECT_FILE)));
    if (is_project)
        return true;
    error_at(err, NOWHERE, "%s is not here, so this is not the project that `%s` was tested in, or that test is gone",
             source, result->name);
    return error_hint(err, "run accept in the folder where the tests ran%s",
                      is_image ? "; if this is that, make the golden folder first" : ", or run them again");
}

static bool refuse_change(const struct test_result *result, const char *kind, const char *path, struct error *err)
{
    error_at(err, IN_FILE(path), "this %s has changed since `%s` was tested, so that result is out of date", kind,
             result->name);
    return error_hint(err, RUN_AGAIN);
}

/* The image at the same path on another machine is that machine's own. */
static bool check_image(const struct test_result *result, struct error *err)
{
    const char *source = result->scene;
    struct buffer file = {0};
    bool ok = !result->location || !text_equal(result->location, report_location(result->arena, source)) ||
              file_is_special(source) || !file_read(source, IMAGE_MAX_FILE_SIZE, &file, &(struct error){0}) ||
              report_checksum_is(result->checksum, &file) || refuse_change(result, "image", source, err);
    buffer_finish(&file);
    return ok;
}

static bool check_record(struct stale_check *check, const struct test_result *result, const struct buffer *picture,
                         struct error *err)
{
    const struct test test = {result->name, result->scene, result->shot};
    json_t *record = record_from_note(image_find_note(result->arena, picture, NOTE_RECORD));
    const char *stale = record ? record_find_stale(&check->records, record, check->project, &test) : NULL;
    for (size_t i = 0; !stale && i < result->absent.count; i++)
        stale = file_exists(result->absent.items[i]) ? result->absent.items[i] : NULL;
    check->unchecked += !record;
    json_decref(record);
    return !stale || refuse_change(result, "file", stale, err);
}

static bool have_same_pixels(const struct buffer *first, const struct buffer *second)
{
    struct arena arena = {0};
    struct error ignored;
    const char *a = report_digest_of_frames(&arena, "", first, &ignored),
               *b = report_digest_of_frames(&arena, "", second, &ignored);
    bool same = a && b && text_equal(a, b);
    arena_finish(&arena);
    return same;
}

static bool is_as_tested(const char *report, const struct test_result *result, const struct buffer *golden)
{
    struct buffer expected = {0};
    bool same = result->golden_checksum
                    ? report_checksum_is(result->golden_checksum, golden)
                    : result->images[REPORT_EXPECTED] &&
                          report_read_image(report, result, REPORT_EXPECTED, &expected, &(struct error){0}) &&
                          have_same_pixels(&expected, golden);
    buffer_finish(&expected);
    return same;
}

static bool is_accepted(const struct test_result *result, const struct buffer *picture, const struct buffer *golden)
{
    return result->file ? report_checksum_is(result->checksum, golden) : have_same_pixels(picture, golden);
}

static enum staleness check_golden(struct stale_check *check, const struct test_result *result,
                                   const struct buffer *picture, const char *path, bool is_own, struct error *err)
{
    struct buffer golden = {0};
    struct error unreadable = {0};
    enum staleness staleness = STALENESS_FRESH;
    bool was_there = result->golden_checksum || result->images[REPORT_EXPECTED];
    if (!file_exists(path)) {
        if (was_there && is_own) {
            error_at(err, IN_FILE(path), "the golden that the report compared with is not here");
            error_hint(err, "run accept in the folder where the tests ran; or run them again");
            staleness = STALENESS_STALE;
        }
    } else if (!file_read(path, IMAGE_MAX_FILE_SIZE, &golden, &unreadable)) {
        warnings_note(check->warnings, WARNING_WEAK_TEST, IN_FILE(path), *unreadable.hint ? unreadable.hint : NULL,
                      "the golden is replaced unseen: %s", unreadable.message);
    } else if (result->status == RESULT_ERROR) {
        warnings_note(check->warnings, WARNING_WEAK_TEST, IN_FILE(path), "fix the error, and run the tests again",
                      "the picture was never compared with this golden: %s",
                      result->error ? result->error->message : "");
    } else if (!is_as_tested(check->report, result, &golden)) {
        staleness = is_accepted(result, picture, &golden) ? STALENESS_ACCEPTED : STALENESS_STALE;
        if (staleness == STALENESS_STALE)
            refuse_change(result, "golden", path, err);
    }
    buffer_finish(&golden);
    return staleness;
}

enum staleness staleness_check(struct stale_check *check, const struct test_result *result, const char *folder,
                               const char *golden, bool is_own, struct error *err)
{
    struct buffer picture = {0};
    /* Goldens that are asked for in a folder of their own need no project. */
    if (!is_own && !file_exists(result->scene) && !file_exists(golden))
        return STALENESS_FRESH;
    bool ok = check_folder(result, folder, err) &&
              (result->file ? check_image(result, err)
                            : report_read_image(check->report, result, result_new_picture(result), &picture, err) &&
                                  check_record(check, result, &picture, err));
    enum staleness staleness = ok ? check_golden(check, result, &picture, golden, is_own, err) : STALENESS_STALE;
    buffer_finish(&picture);
    return staleness;
}

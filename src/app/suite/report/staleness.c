#include "app/suite/report/staleness.h"

#include <string.h>

#include "app/files/catalogue.h"
#include "app/suite/report/pictures.h"
#include "app/suite/report/report.h"
#include "base/files/path.h"
#include "image/decode.h"

#define RUN_AGAIN "run the tests again, and review the new report; or choose the other tests with --only"

static bool check_folder(const json_t *entry, const char *folder, struct error *err)
{
    const char *source = json_text_at(entry, "scene");
    struct arena arena = {0};
    const char *top = arena_strndup(&arena, source, strcspn(source, "/"));
    bool is_image = json_object_get(entry, "file") != NULL;
    /* Another program's pictures are not there where a report was downloaded. */
    bool is_project = file_exists(source) ||
                      (is_image && (file_is_folder(folder) || file_is_folder(top) || file_exists(PROJECT_FILE)));
    arena_finish(&arena);
    if (is_project)
        return true;
    error_at(err, NOWHERE, "%s is not here, so this is not the project that `%s` was tested in, or that test is gone",
             source, json_text_at(entry, "name"));
    return error_hint(err, "run accept in the folder where the tests ran%s",
                      is_image ? "; if this is that, make the golden folder first" : ", or run them again");
}

static bool refuse_change(const json_t *entry, const char *kind, const char *path, struct error *err)
{
    error_at(err, IN_FILE(path), "this %s has changed since `%s` was tested, so that result is out of date", kind,
             json_text_at(entry, "name"));
    return error_hint(err, RUN_AGAIN);
}

/* The image at the same path on another machine is that machine's own. */
static bool check_image(const json_t *entry, struct error *err)
{
    const char *source = json_text_at(entry, "scene");
    struct arena arena = {0};
    struct buffer file = {0};
    bool ok = !text_equal(json_text_at(entry, "location"), report_location(&arena, source)) ||
              file_is_special(source) || !file_read(source, IMAGE_MAX_FILE_SIZE, &file, &(struct error){0}) ||
              text_equal(json_text_at(entry, "checksum"), report_checksum(&arena, &file)) ||
              refuse_change(entry, "image", source, err);
    buffer_finish(&file);
    arena_finish(&arena);
    return ok;
}

static bool check_record(struct stale_check *check, const json_t *entry, const struct buffer *picture,
                         struct error *err)
{
    struct arena arena = {0};
    const struct test test = {json_text_at(entry, "name"), json_text_at(entry, "scene"), json_text_at(entry, "shot")};
    json_t *record = record_from_note(image_find_note(&arena, picture, NOTE_RECORD));
    const char *stale = record ? record_find_stale(&check->records, record, check->project, &test) : NULL;
    const json_t *absent = json_object_get(entry, "absent");
    for (size_t i = 0; !stale && i < json_array_size(absent); i++) {
        const char *path = json_string_value(json_array_get(absent, i));
        stale = path && file_exists(path) ? path : NULL;
    }
    check->unchecked += !record;
    json_decref(record);
    arena_finish(&arena);
    return !stale || refuse_change(entry, "file", stale, err);
}

static bool have_same_pixels(const struct buffer *first, const struct buffer *second)
{
    struct image a = {0}, b = {0};
    struct error ignored;
    bool same = image_decode("", first->data, first->size, &a, &ignored) &&
                image_decode("", second->data, second->size, &b, &ignored) && a.width == b.width &&
                a.height == b.height && a.format == b.format && memcmp(a.pixels, b.pixels, image_bytes(&a)) == 0;
    image_finish(&a);
    image_finish(&b);
    return same;
}

static bool is_as_tested(const char *report, const json_t *entry, const struct buffer *golden, struct arena *arena)
{
    const char *checksum = json_text_at(entry, "golden_checksum");
    struct buffer expected = {0};
    bool same = *checksum ? text_equal(checksum, report_checksum(arena, golden))
                          : report_has_image(entry, REPORT_EXPECTED) &&
                                report_read_image(report, entry, REPORT_EXPECTED, &expected, &(struct error){0}) &&
                                have_same_pixels(&expected, golden);
    buffer_finish(&expected);
    return same;
}

static bool is_taken(const json_t *entry, const struct buffer *picture, const struct buffer *golden,
                     struct arena *arena)
{
    return json_object_get(entry, "file") ? text_equal(json_text_at(entry, "checksum"), report_checksum(arena, golden))
                                          : have_same_pixels(picture, golden);
}

static enum staleness check_golden(struct stale_check *check, const json_t *entry, const struct buffer *picture,
                                   const char *path, bool is_own, struct error *err)
{
    struct arena arena = {0};
    struct buffer golden = {0};
    struct error unreadable = {0};
    enum staleness result = RESULT_FRESH;
    bool was_there = json_object_get(entry, "golden_checksum") || report_has_image(entry, REPORT_EXPECTED);
    if (!file_exists(path)) {
        if (was_there && is_own) {
            error_at(err, IN_FILE(path), "the golden that the report compared with is not here");
            error_hint(err, "run accept in the folder where the tests ran; or run them again");
            result = RESULT_STALE;
        }
    } else if (!file_read(path, IMAGE_MAX_FILE_SIZE, &golden, &unreadable)) {
        warnings_note(check->warnings, WARNING_WEAK_TEST, IN_FILE(path), *unreadable.hint ? unreadable.hint : NULL,
                      "the golden is replaced unseen: %s", unreadable.message);
    } else if (report_has_status(entry, STATUS_ERROR)) {
        warnings_note(check->warnings, WARNING_WEAK_TEST, IN_FILE(path), "mend the error, and run the tests again",
                      "the picture was never compared with this golden: %s",
                      json_text_at(json_object_get(entry, "error"), "message"));
    } else if (!is_as_tested(check->report, entry, &golden, &arena)) {
        result = is_taken(entry, picture, &golden, &arena) ? RESULT_TAKEN : RESULT_STALE;
        if (result == RESULT_STALE)
            refuse_change(entry, "golden", path, err);
    }
    buffer_finish(&golden);
    arena_finish(&arena);
    return result;
}

enum staleness staleness_check(struct stale_check *check, const json_t *entry, const char *folder, const char *golden,
                               bool is_own, struct error *err)
{
    struct buffer picture = {0};
    /* Goldens that are asked for in a folder of their own need no project. */
    if (!is_own && !file_exists(json_text_at(entry, "scene")) && !file_exists(golden))
        return RESULT_FRESH;
    bool ok = check_folder(entry, folder, err) &&
              (json_object_get(entry, "file") ? check_image(entry, err)
                                              : report_read_image(check->report, entry, REPORT_ACTUAL, &picture, err) &&
                                                    check_record(check, entry, &picture, err));
    enum staleness result = ok ? check_golden(check, entry, &picture, golden, is_own, err) : RESULT_STALE;
    buffer_finish(&picture);
    return result;
}

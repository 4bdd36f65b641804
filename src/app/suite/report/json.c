#include "app/suite/report/json.h"

#include "app/suite/groups/groups.h"
#include "app/suite/name.h"
#include "app/suite/report/images.h"
#include "app/suite/report/mapping.h"
#include "base/files/path.h"
#include "base/files/textfile.h"
#include "import/import.h"

enum { REPORT_VERSION = 1 };

static bool always(const void *object)
{
    (void)object;
    return true;
}

static bool has_pixels(const void *figures)
{
    return ((const struct figures *)figures)->mode != NULL;
}

static bool has_one_size(const void *object)
{
    const struct figures *figures = object;
    return figures->mode && size_equal(figures->expected_size, figures->actual_size);
}

static bool is_animated(const void *object)
{
    const struct figures *figures = object;
    return figures->expected_frames > 1 || figures->actual_frames > 1;
}

/* clang-format off */
#define ROW(type, member, ...) {#member, offsetof(struct type, member), __VA_ARGS__}
#define KEY(...) ROW(test_result, __VA_ARGS__)
#define CHANGE(...) ROW(change_figures, __VA_ARGS__)
#define SURFACE(...) ROW(surface_figures, __VA_ARGS__)
#define IMAGE(key, kind) {key, (kind) * sizeof(char *), &text}
#define STRUCT(type, ...) {MAPPING_STRUCT, sizeof(type), (const struct mapping_member[]){__VA_ARGS__, {0}}}
#define POINTER(to) &(const struct mapping){MAPPING_POINTER, sizeof(void *), .item = (to)}
#define LIST(of) &(const struct mapping){MAPPING_LIST, sizeof(struct texts), .item = (of)}
#define ENUM(words) &(const struct mapping){MAPPING_ENUM, sizeof(unsigned), .names = (words)}
/* clang-format on */

static const char *const origin_names[] = {"", "same", "different", "unknown", NULL};

static const struct mapping text = {MAPPING_TEXT, sizeof(char *)},
                            text_or_null = {MAPPING_TEXT_OR_NULL, sizeof(char *)}, flag = {MAPPING_BOOL, sizeof(bool)},
                            integer = {MAPPING_INT, sizeof(int)}, count = {MAPPING_SIZE, sizeof(size_t)},
                            real = {MAPPING_DOUBLE, sizeof(double)}, size = {MAPPING_INTS, sizeof(struct size)},
                            region = {MAPPING_INTS, sizeof(struct rect)},
                            offset = {MAPPING_INTS, sizeof(struct offset)};

static const struct mapping rect = STRUCT(struct rect, ROW(rect, x, &integer, always), ROW(rect, y, &integer, always),
                                          ROW(rect, width, &integer, always), ROW(rect, height, &integer, always));

static const struct mapping figures =
    STRUCT(struct figures, ROW(figures, match, &flag, always), ROW(figures, mode, &text),
           ROW(figures, score, &real, has_pixels), ROW(figures, expected_size, &size, has_pixels),
           ROW(figures, actual_size, &size, has_pixels), ROW(figures, check, &text_or_null, has_one_size),
           ROW(figures, differing_pixels, &count, has_one_size), ROW(figures, max_delta, &integer, has_one_size),
           ROW(figures, psnr, &real, has_one_size), ROW(figures, worst, POINTER(&rect), has_one_size),
           ROW(figures, looks, &text), ROW(figures, frame, &count, is_animated),
           ROW(figures, expected_frames, &count, is_animated), ROW(figures, actual_frames, &count, is_animated));

static const struct mapping change =
    STRUCT(struct change_figures, CHANGE(kind, &text, always), CHANGE(size, &real, always), CHANGE(strength, &real),
           CHANGE(levels, &real), CHANGE(residual, &real), CHANGE(curves, &text), CHANGE(tint, &text),
           CHANGE(shift, POINTER(&offset)), CHANGE(shift_is_least, &flag), CHANGE(colour, &text), CHANGE(cells, &text),
           CHANGE(fill, &text));

static const struct mapping conversion =
    STRUCT(struct conversion_figures, ROW(conversion_figures, scale, &real, always),
           ROW(conversion_figures, expected_up, &text), ROW(conversion_figures, actual_up, &text),
           ROW(conversion_figures, moved, LIST(&real)));

static const struct mapping surfaces =
    STRUCT(struct surface_figures, SURFACE(match, &flag, always), SURFACE(distance, &real, always),
           SURFACE(at, LIST(&real)), SURFACE(on, &text_or_null, always), SURFACE(tolerance, &real, always),
           SURFACE(expected_size, LIST(&real)), SURFACE(actual_size, LIST(&real)), SURFACE(size_change, LIST(&real)),
           SURFACE(expected_volume, POINTER(&real), always), SURFACE(actual_volume, POINTER(&real), always),
           SURFACE(volume_change, POINTER(&real), always), SURFACE(chordal_error, &real),
           SURFACE(converted, POINTER(&conversion)), SURFACE(only_difference, POINTER(&conversion)));

static const struct mapping diagnostic =
    STRUCT(struct diagnostic, ROW(diagnostic, message, &text, always), ROW(diagnostic, file, &text),
           ROW(diagnostic, line, &integer), ROW(diagnostic, column, &integer), ROW(diagnostic, detail, &text),
           ROW(diagnostic, hint, &text), ROW(diagnostic, incomplete, &flag));

static const struct mapping rule = STRUCT(struct applied_rule, ROW(applied_rule, match, &text),
                                          ROW(applied_rule, file, &text), ROW(applied_rule, line, &integer));

static const struct mapping images =
    STRUCT(char *[REPORT_IMAGE_KINDS], IMAGE("combined", REPORT_COMBINED), IMAGE("expected", REPORT_EXPECTED),
           IMAGE("actual", REPORT_ACTUAL), IMAGE("diff", REPORT_DIFF), IMAGE("thumbnail", REPORT_THUMBNAIL),
           IMAGE("source", REPORT_SOURCE));

static const struct mapping test_result =
    STRUCT(struct test_result, KEY(name, &text, always), KEY(scene, &text, always), KEY(shot, &text_or_null, always),
           KEY(status, ENUM(result_status_names), always), KEY(file, &text), KEY(against, &text), KEY(subfolder, &text),
           KEY(rules, LIST(&rule)), {"new", offsetof(struct test_result, is_new), &flag}, KEY(removed, &flag),
           KEY(orphan, &flag), KEY(renderer, &text), KEY(failed_probes, &count), KEY(alternate, &text),
           KEY(comparison, POINTER(&figures)), KEY(golden_renderer, &text_or_null), KEY(origin, ENUM(origin_names)),
           KEY(no_longer_es, LIST(&text)), KEY(changed_inputs, LIST(&text)), KEY(cause, LIST(&text)),
           KEY(changed, &flag), KEY(golden_checksum, &text), KEY(location, &text), KEY(floats, &flag),
           KEY(regions, LIST(&region)), KEY(checksum, &text), KEY(images, &images), KEY(message, &text, always),
           KEY(drawn, POINTER(&flag)), KEY(absent, LIST(&text)), KEY(incomplete, &flag), KEY(seconds, POINTER(&real)),
           KEY(error, POINTER(&diagnostic)), KEY(warnings, LIST(&diagnostic)), KEY(command, &text), KEY(golden, &text),
           KEY(carried, &flag), KEY(namesake, &flag), KEY(surfaces, POINTER(&surfaces)),
           KEY(failed_probe_areas, LIST(&region)), KEY(differing_frames, LIST(&count)), KEY(digest, &text),
           KEY(change, POINTER(&change)), KEY(group, &count), KEY(time_untested, &flag));

static const struct mapping shard =
    STRUCT(struct report_shard, ROW(report_shard, index, &integer), ROW(report_shard, count, &integer),
           ROW(report_shard, tests_in_all, &count, always));

static const struct mapping *const paths = LIST(&text);

json_t *result_to_json(const struct test_result *result)
{
    return mapping_write(&test_result, result);
}

static json_t *groups_to_json(const struct report *report)
{
    json_t *array = json_array();
    struct groups groups = groups_list(report);
    for (const struct group *group = groups.items; group < groups.items + groups.count; group++)
        json_array_append_new(array, json_pack("{s:I, s:o, s:I}", "group", (json_int_t)group->number, "description",
                                               json_text(group->description), "tests", (json_int_t)group->tests.count));
    return array;
}

json_t *report_to_json(const struct report *report)
{
    json_t *tests = json_array();
    json_int_t failed = 0, updated = 0, changed = 0;
    for (size_t i = 0; i < report->tests.count; i++) {
        struct test_result result = *report->tests.items[i];
        result.golden = text_equal(result.golden, report->golden) ? NULL : result.golden;
        json_array_append_new(tests, result_to_json(&result));
        failed += result_is_failure(&result);
        updated += result.status == RESULT_UPDATED;
        changed += result.changed;
    }
    return json_pack("{s:i, s:s, s:o, s:o?, s:I, s:I, s:I, s:I, s:o, s:o, s:o}", "version", REPORT_VERSION, "glshot",
                     GLSHOT_VERSION, "golden", json_text(report->golden), "shard",
                     report->shard.count ? mapping_write(&shard, &report->shard) : NULL, "passed",
                     (json_int_t)report->tests.count - failed, "failed", failed, "updated", updated, "changed", changed,
                     "orphans", mapping_write(paths, &report->orphans), "groups", groups_to_json(report), "tests",
                     tests);
}

static bool read_result(struct test_result *result, const json_t *json, const char *path, struct error *err)
{
    mapping_read(&test_result, json, result, result->arena);
    const char *name = result->name, *file = result->file;
    if (!test_name_is_safe(name))
        return error_at(err, IN_FILE(path),
                        "`%s` cannot be a test's name, since it is empty or leads outside the golden folder", name);
    return !file ||
           ((path_has_extension(file, TEST_IMAGE_EXTENSIONS) ||
             (import_reads(file) && !result->images[REPORT_SOURCE])) &&
            (text_equal(file, name) || text_equal(path_without_extension(result->arena, file), name))) ||
           error_at(err, IN_FILE(path), "`%s` cannot be the golden of `%s`", file, name);
}

/* A stored result may have only the worst of its regions, and may claim any path for its images. */
static void migrate(struct test_result *result, const char *folder)
{
    const struct figures *comparison = result->comparison;
    if (!result->regions.items && result->images[REPORT_DIFF] && comparison && !comparison->match && comparison->worst)
        *ARENA_PUSH(result->arena, result->regions) = *comparison->worst;
    report_locate_images(folder, result);
}

bool report_parse(struct report *report, const char *folder, const struct buffer *file, struct error *err)
{
    const char *path = path_join(report->arena, folder, REPORT_RESULTS);
    json_error_t problem;
    json_t *json = json_loadb(buffer_text(file), file->size, 0, &problem), *tests = json_object_get(json, "tests");
    json_int_t version = json_integer_value(json_object_get(json, "version"));
    bool ok = false;
    if (!json) {
        error_at(err, ((struct place){path, problem.line, problem.column}), "the report is damaged: %s", problem.text);
    } else if (version > REPORT_VERSION) {
        error_at(err, IN_FILE(path), "this report is version %lld, and this glshot reads up to version %d",
                 (long long)version, REPORT_VERSION);
        error_hint(err, "install a newer glshot");
    } else if (version < 1 || !json_is_array(tests) || !*json_text_at(json, "glshot")) {
        error_at(err, IN_FILE(path), "this is not a report from `glshot test`");
    } else {
        ok = true;
        report->golden = arena_strdup(report->arena, json_text_at(json, "golden"));
        mapping_read(&shard, json_object_get(json, "shard"), &report->shard, report->arena);
        mapping_read(paths, json_object_get(json, "orphans"), &report->orphans, report->arena);
    }
    for (size_t i = 0; ok && i < json_array_size(tests); i++)
        if ((ok = read_result(report_add(report, "", ""), json_array_get(tests, i), path, err)))
            migrate(report->tests.items[i], folder);
    if (!ok)
        *report = (struct report){report->arena};
    json_decref(json);
    return ok;
}

bool report_read(struct report *report, const char *folder, struct error *err)
{
    struct buffer file = {0};
    bool ok = (textfile_read(path_join(report->arena, folder, REPORT_RESULTS), 256 * MEBIBYTE, &file, err) ||
               error_hint(err, "name the folder that `glshot test` wrote its report to")) &&
              report_parse(report, folder, &file, err);
    buffer_finish(&file);
    return ok;
}

void result_pack(const struct test_result *result, struct buffer *out)
{
    json_t *json = result_to_json(result);
    json_append_to(out, json, JSON_COMPACT);
    json_decref(json);
}

void result_unpack(struct test_result *result, const struct buffer *packed)
{
    json_t *json = json_loadb(buffer_text(packed), packed->size, 0, NULL);
    if (json)
        mapping_read(&test_result, json, result, result->arena);
    json_decref(json);
}

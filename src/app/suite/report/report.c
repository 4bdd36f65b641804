#include "app/suite/report/report.h"

#include "app/suite/name.h"
#include "app/suite/report/pictures.h"
#include "base/files/path.h"

bool report_has_status(const json_t *entry, const char *status)
{
    return text_equal(json_text_at(entry, "status"), status);
}

bool report_is_failure(const json_t *entry)
{
    return !report_has_status(entry, STATUS_PASSED) && !report_has_status(entry, STATUS_UPDATED);
}

bool report_has_new_picture(const json_t *entry)
{
    return report_is_failure(entry) && !json_object_get(entry, "against") &&
           report_has_image(entry, json_object_get(entry, "file") ? REPORT_SOURCE : REPORT_ACTUAL) &&
           (!json_is_true(json_object_get(json_object_get(entry, "comparison"), "match")) ||
            json_object_get(entry, "no_longer_es"));
}

bool report_is_changed(const json_t *entry)
{
    return json_is_true(json_object_get(entry, "changed"));
}

bool report_is_new(const json_t *entry)
{
    return json_object_get(entry, "new") && !report_is_failure(entry);
}

bool report_can_accept(const json_t *entry)
{
    return report_has_new_picture(entry) && !report_has_status(entry, STATUS_ERROR) &&
           !json_object_get(entry, "failed_probes");
}

const char *report_golden_of(const json_t *results, const json_t *entry)
{
    return json_text_at(json_object_get(entry, "golden") ? entry : results, "golden");
}

bool report_is_namesake(const json_t *entry)
{
    return json_object_get(entry, "namesake") != NULL;
}

const char *report_label(struct arena *arena, const json_t *results, const json_t *entry)
{
    const char *name = json_text_at(entry, "name");
    return report_is_namesake(entry) ? text_format(arena, "%s (%s)", name, report_golden_of(results, entry)) : name;
}

json_int_t report_shard_fact(const json_t *results, const char *key)
{
    return json_integer_value(json_object_get(json_object_get(results, "shard"), key));
}

size_t report_count(const json_t *results, const char *what)
{
    return (size_t)json_integer_value(json_object_get(results, what));
}

size_t report_count_if(const json_t *results, bool (*holds)(const json_t *entry))
{
    const json_t *entries = json_object_get(results, "tests");
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(entries); i++)
        count += holds(json_array_get(entries, i));
    return count;
}

static void count(json_t *results, const char *what, bool counts)
{
    json_object_set_new(results, what, json_integer((json_int_t)report_count(results, what) + counts));
}

void report_add(json_t *results, json_t *entry)
{
    count(results, "passed", !report_is_failure(entry));
    count(results, "failed", report_is_failure(entry));
    count(results, "updated", report_has_status(entry, STATUS_UPDATED));
    count(results, "changed", report_is_changed(entry));
    json_array_append(json_object_get(results, "tests"), entry);
}

json_t *report_create(const char *golden, json_t *entries)
{
    json_t *results = json_pack("{s:i, s:s, s:o, s:n, s:i, s:i, s:i, s:i, s:[], s:[]}", "version", REPORT_VERSION,
                                "glshot", GLSHOT_VERSION, "golden", json_text(golden), "shard", "passed", 0, "failed",
                                0, "updated", 0, "changed", 0, "orphans", "tests");
    for (size_t i = 0; i < json_array_size(entries); i++)
        report_add(results, json_array_get(entries, i));
    return results;
}

static bool check_names(const char *path, const json_t *entry, struct arena *arena, struct error *err)
{
    const char *name = json_text_at(entry, "name"), *file = json_text_at(entry, "file");
    if (!test_name_is_safe(name))
        return error_at(err, IN_FILE(path),
                        "`%s` cannot be a test's name, since it is empty or leads outside the golden folder", name);
    return !json_object_get(entry, "file") ||
           (path_has_extension(file, TEST_IMAGE_EXTENSIONS) &&
            (text_equal(file, name) || text_equal(path_without_extension(arena, file), name))) ||
           error_at(err, IN_FILE(path), "`%s` cannot be the golden of `%s`", file, name);
}

static bool check_entries(const char *path, const json_t *entries, struct error *err)
{
    bool ok = true;
    for (size_t i = 0; ok && i < json_array_size(entries); i++) {
        struct arena arena = {0};
        json_t *entry = json_array_get(entries, i), *images = json_object();
        ok = check_names(path, entry, &arena, err);
        for (enum report_image kind = 0; ok && kind < REPORT_IMAGE_KINDS; kind++)
            if (report_has_image(entry, kind))
                json_object_set_new(images, report_image_kinds[kind],
                                    json_string(report_image_name(&arena, entry, kind)));
        if (json_object_get(entry, "images"))
            json_object_set(entry, "images", images);
        json_decref(images);
        arena_finish(&arena);
    }
    return ok;
}

json_t *report_parse(const char *path, const struct buffer *text, struct error *err)
{
    json_error_t problem;
    size_t mark = text_bom_length(buffer_text(text));
    json_t *given = json_loadb(buffer_text(text) + mark, text->size - mark, 0, &problem), *results = NULL;
    json_t *entries = json_object_get(given, "tests");
    json_int_t version = json_integer_value(json_object_get(given, "version"));
    if (!given) {
        error_at(err, ((struct place){path, problem.line, problem.column}), "the report is damaged: %s", problem.text);
    } else if (version > REPORT_VERSION) {
        error_at(err, IN_FILE(path), "this report is version %lld, and this glshot reads up to version %d",
                 (long long)version, REPORT_VERSION);
        error_hint(err, "install a newer glshot");
    } else if (version < 1 || !json_is_array(entries) || !*json_text_at(given, "glshot")) {
        error_at(err, IN_FILE(path), "this is not a report from `glshot test`");
    } else if (check_entries(path, entries, err)) {
        results = report_create(json_text_at(given, "golden"), entries);
        json_object_set(results, "shard", json_object_get(given, "shard"));
        if (json_is_array(json_object_get(given, "orphans")))
            json_object_set(results, "orphans", json_object_get(given, "orphans"));
    }
    json_decref(given);
    return results;
}

json_t *report_read(const char *folder, struct error *err)
{
    struct arena arena = {0};
    struct buffer text = {0};
    const char *path = path_join(&arena, folder, REPORT_RESULTS);
    bool readable = file_read(path, 256 * MEBIBYTE, &text, err) ||
                    error_hint(err, "name the folder that `glshot test` wrote its report to");
    json_t *results = readable ? report_parse(path, &text, err) : NULL;
    buffer_finish(&text);
    arena_finish(&arena);
    return results;
}

#include <string.h>

#include "app/suite/report/folder.h"
#include "app/suite/report/pictures.h"
#include "app/suite/report/report.h"
#include "app/suite/report/review.h"
#include "base/files/file.h"
#include "base/files/path.h"
#include "base/map.h"

/* A shard's folder may also hold what other runs left there, which could be out of date. */
static json_t *read_part(const char *folder, struct error *err)
{
    json_t *part = report_read(folder, err), *own = json_array();
    const json_t *entries = json_object_get(part, "tests");
    for (size_t i = 0; i < json_array_size(entries); i++)
        if (!json_object_get(json_array_get(entries, i), "carried"))
            json_array_append(own, json_array_get(entries, i));
    json_object_set_new(part, "tests", own);
    return part;
}

static bool check_shards(const json_t *parts, const struct strings *folders, struct error *err)
{
    const json_t *first = json_array_get(parts, 0);
    json_int_t count = report_shard_fact(first, "count");
    for (size_t i = 1; i < folders->count; i++) {
        const json_t *part = json_array_get(parts, i);
        if (report_shard_fact(part, "count") != count ||
            report_shard_fact(part, "tests_in_all") != report_shard_fact(first, "tests_in_all") ||
            !text_equal(json_text_at(part, "golden"), json_text_at(first, "golden"))) {
            error_at(err, IN_FILE(folders->items[i]), "this report and %s are not shards of one run",
                     folders->items[0]);
            return error_hint(err, "give each shard the same tests, the same --golden, and the same N in --shard I/N");
        }
    }
    for (json_int_t index = 1; index <= count; index++) {
        size_t found = 0;
        for (size_t i = 0; i < folders->count; i++)
            found += report_shard_fact(json_array_get(parts, i), "index") == index;
        if (found != 1) {
            error_at(err, NOWHERE, "shard %lld/%lld %s", (long long)index, (long long)count,
                     found ? "is given twice" : "is missing");
            return error_hint(err, "name each shard's report folder once; a shard that crashed leaves none");
        }
    }
    return true;
}

static bool gather_entries(const json_t *parts, const struct strings *folders, json_t *entries, struct error *err)
{
    struct map names = {0};
    struct arena arena = {0};
    bool ok = true;
    for (size_t p = 0; p < folders->count; p++) {
        json_t *own = json_object_get(json_array_get(parts, p), "tests");
        for (size_t i = 0; ok && i < json_array_size(own); i++) {
            const char *name = json_text_at(json_array_get(own, i), "name");
            const char *key = path_join(&arena, report_subfolder(json_array_get(own, i)), name);
            void **other = map_slot(&names, key, strlen(key));
            ok = !*other ||
                 error_at(err, IN_FILE(folders->items[p]), "test `%s` is also in %s", name, (const char *)*other);
            *other = folders->items[p];
        }
        json_array_extend(entries, own);
    }
    map_finish(&names, NULL);
    arena_finish(&arena);
    json_int_t all = report_shard_fact(json_array_get(parts, 0), "tests_in_all");
    if (!ok || (json_int_t)json_array_size(entries) >= all)
        return ok;
    error_at(err, NOWHERE, "the shards hold only %zu of the run's %lld tests", json_array_size(entries),
             (long long)all);
    return error_hint(err, "run every shard again, on the same tests");
}

static bool copy_images(const json_t *part, const char *from, const char *to, struct error *err)
{
    const json_t *entries = json_object_get(part, "tests");
    bool ok = true;
    for (size_t i = 0; ok && i < json_array_size(entries); i++) {
        json_t *entry = json_array_get(entries, i);
        struct buffer files[REPORT_IMAGE_KINDS] = {0};
        for (enum report_image kind = 0; ok && kind < REPORT_IMAGE_KINDS; kind++)
            ok = !report_has_image(entry, kind) || report_read_image(from, entry, kind, &files[kind], err);
        ok = ok && report_save_images(to, entry, files, err);
        for (enum report_image kind = 0; kind < REPORT_IMAGE_KINDS; kind++)
            buffer_finish(&files[kind]);
    }
    return ok;
}

json_t *review_merge(const struct strings *reports, const char *output, struct error *err)
{
    json_t *parts = json_array(), *entries = json_array(), *results = NULL;
    bool ok = true;
    for (size_t i = 0; ok && i < reports->count; i++) {
        if (file_same(reports->items[i], output)) {
            error_at(err, IN_FILE(output), "this folder is one of the inputs, so it is not overwritten");
            ok = error_hint(err, "merge into a new folder");
        }
        ok = ok && json_array_append_new(parts, read_part(reports->items[i], err)) == 0;
    }
    if (ok && check_shards(parts, reports, err) && gather_entries(parts, reports, entries, err))
        results = report_create(json_text_at(json_array_get(parts, 0), "golden"), entries);
    const struct report_claim claim = {.folder = output, .alone = true};
    ok = results && report_begin(&claim, results, err);
    for (size_t i = 0; ok && i < reports->count; i++) {
        ok = copy_images(json_array_get(parts, i), reports->items[i], output, err);
        json_array_extend(json_object_get(results, "orphans"), json_object_get(json_array_get(parts, i), "orphans"));
    }
    json_t *written = ok ? report_finish(&claim, results, err) : NULL;
    json_decref(results);
    json_decref(parts);
    json_decref(entries);
    return written;
}

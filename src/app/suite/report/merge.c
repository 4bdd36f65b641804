#include <string.h>

#include "app/suite/report/folder.h"
#include "app/suite/report/images.h"
#include "app/suite/report/json.h"
#include "app/suite/report/review.h"
#include "base/files/file.h"
#include "base/files/path.h"
#include "base/map.h"

/* A shard's folder may also hold what other runs left there, which could be out of date. */
static bool read_part(struct report *part, const char *folder, const char *output, struct error *err)
{
    if (file_same(folder, output)) {
        error_at(err, IN_FILE(output), "this folder is one of the inputs, so it is not overwritten");
        return error_hint(err, "merge into a new folder");
    }
    bool ok = report_read(part, folder, err);
    size_t kept = 0;
    for (size_t i = 0; i < part->tests.count; i++)
        if (!part->tests.items[i]->carried)
            part->tests.items[kept++] = part->tests.items[i];
    part->tests.count = kept;
    return ok;
}

static bool check_shards(const struct report *parts, const struct strings *folders, struct error *err)
{
    int count = parts->shard.count;
    for (size_t i = 1; i < folders->count; i++) {
        if (parts[i].shard.count != count || parts[i].shard.tests_in_all != parts->shard.tests_in_all ||
            !text_equal(parts[i].golden, parts->golden)) {
            error_at(err, IN_FILE(folders->items[i]), "this report and %s are not shards of one run",
                     folders->items[0]);
            return error_hint(err, "give each shard the same tests, the same --golden, and the same N in --shard I/N");
        }
    }
    for (int index = 1; index <= count; index++) {
        size_t found = 0;
        for (size_t i = 0; i < folders->count; i++)
            found += parts[i].shard.index == index;
        if (found != 1) {
            error_at(err, NOWHERE, "shard %d/%d %s", index, count, found ? "is given twice" : "is missing");
            return error_hint(err, "name each shard's report folder once; a shard that crashed leaves none");
        }
    }
    return true;
}

static bool gather(const struct report *parts, const struct strings *folders, struct report *run, struct error *err)
{
    struct map names = {0};
    bool ok = true;
    run->golden = parts->golden;
    for (size_t p = 0; p < folders->count; p++) {
        for (size_t i = 0; ok && i < parts[p].tests.count; i++) {
            struct test_result *result = *ARENA_PUSH(run->arena, run->tests) = parts[p].tests.items[i];
            const char *key = path_join(run->arena, result->subfolder ? result->subfolder : "", result->name);
            void **other = map_slot(&names, key, strlen(key));
            ok = !*other || error_at(err, IN_FILE(folders->items[p]), "test `%s` is also in %s", result->name,
                                     (const char *)*other);
            *other = folders->items[p];
        }
        for (size_t i = 0; i < parts[p].orphans.count; i++)
            *ARENA_PUSH(run->arena, run->orphans) = parts[p].orphans.items[i];
    }
    map_finish(&names, NULL);
    if (!ok || run->tests.count >= parts->shard.tests_in_all)
        return ok;
    error_at(err, NOWHERE, "the shards hold only %zu of the run's %zu tests", run->tests.count,
             parts->shard.tests_in_all);
    return error_hint(err, "run every shard again, on the same tests");
}

/* An earlier release's result gets its digest here. */
static bool copy_result(const char *from, const char *to, struct test_result *result, struct error *err)
{
    if (!report_copy_images(from, to, result, err))
        return false;
    if (result->digest || !result_has_new_picture(result))
        return true;
    result->digest = report_read_digest(to, result, err);
    return result->digest;
}

bool review_merge(const struct strings *reports, const char *output, struct report *merged, struct error *err)
{
    const struct report_claim claim = {.folder = output, .alone = true};
    struct report run = {merged->arena}, *parts = arena_zeroed(run.arena, reports->count, sizeof *parts);
    bool ok = true;
    for (size_t p = 0; ok && p < reports->count; p++) {
        parts[p].arena = run.arena;
        ok = read_part(&parts[p], reports->items[p], output, err);
    }
    ok =
        ok && check_shards(parts, reports, err) && gather(parts, reports, &run, err) && report_begin(&claim, &run, err);
    for (size_t p = 0; p < reports->count; p++)
        for (size_t i = 0; ok && i < parts[p].tests.count; i++)
            ok = copy_result(reports->items[p], output, parts[p].tests.items[i], err);
    return ok && report_finish(&claim, &run, merged, err);
}

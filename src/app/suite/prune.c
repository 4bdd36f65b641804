#include "app/suite/prune.h"

#include "app/files/access.h"
#include "app/files/output.h"
#include "app/jobs/worker.h"
#include "app/suite/judge/verdict.h"
#include "app/suite/report/report.h"
#include "app/suite/suite.h"
#include "base/files/path.h"

static bool add_failure(const struct suite *suite, const struct orphan *orphan, const char *path, json_t *results,
                        struct error *err)
{
    struct arena arena = {0};
    struct pool_result result = {0};
    const char *advice = orphan->can_be_pruned ? "`glshot test --prune` deletes it"
                         : orphan->scene       ? "delete it yourself: --prune keeps what a link leads to"
                                               : "delete it yourself: --prune keeps a file with no mark of glshot's";
    struct trial trial = {
        .golden = file_is_inside(suite->golden, path) ? path : "", /* what a link leads to is not shown */
        .notes = {.notes = {{NOTE_TEST, orphan->file}}},
        .gone =
            text_format(&arena, "no test owns %s, since its scene or shot is gone\nif that is meant, %s", path, advice),
        .report = suite->report,
    };
    json_t *entry = json_pack("{s:s, s:o, s:n, s:b}", "name", path_without_extension(&arena, orphan->file), "scene",
                              json_text(orphan->scene ? orphan->scene : ""), "shot", "orphan", true);
    verdict_give(&trial, entry, &result);
    *err = result.error;
    if (!err->kind) {
        report_add(results, entry);
        suite->tell(suite->user, entry, NULL, &result.warnings);
    }
    json_decref(entry);
    worker_result_finish(&result);
    arena_finish(&arena);
    return !err->kind;
}

bool suite_find_orphans(const struct suite *suite, const struct tests *tests, const json_t *entries,
                        struct orphans *orphans, struct error *err)
{
    if (!orphans_find(tests, entries, suite->golden, suite->report, orphans, err) ||
        (orphans->count && !suite_learn_inputs(suite, tests)))
        return false;
    size_t kept = 0;
    for (size_t i = 0; i < orphans->count; i++)
        if (!access_is_input(path_join(&orphans->arena, suite->golden, orphans->items[i].file)))
            orphans->items[kept++] = orphans->items[i];
    orphans->count = kept;
    return true;
}

bool suite_settle_orphans(const struct suite *suite, const struct tests *tests, bool prune, json_t *results,
                          struct strings *pruned, struct strings *strays, struct error *err)
{
    struct orphans orphans = {0};
    bool ok = suite_find_orphans(suite, tests, json_object_get(results, "tests"), &orphans, err);
    for (const struct orphan *orphan = orphans.items; ok && orphan < orphans.items + orphans.count; orphan++) {
        const char *path = path_join(&orphans.arena, suite->golden, orphan->file);
        if (prune && orphan->can_be_pruned) {
            ok = output_remove(suite->golden, orphan->file, err);
            if (ok)
                strings_add(pruned, path);
            continue;
        }
        json_array_append_new(json_object_get(results, "orphans"), json_text(path));
        if (orphan->is_golden)
            ok = add_failure(suite, orphan, path, results, err);
        else
            strings_add(strays, path);
    }
    orphans_finish(&orphans);
    return ok;
}
